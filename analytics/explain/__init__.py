"""One patient: probabilities, similar cases and the reasons in words."""

from analytics.core import Question
from analytics.explain.bands import VisitBands
from analytics.explain.patient import Patient
from analytics.explain.patient_model import PatientModel

QUESTIONS: tuple[type[Question], ...] = (PatientModel, Patient, VisitBands)
