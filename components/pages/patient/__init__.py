"""The Patient page: a panel for the model, and under it a private one for the patient."""

from dash import html

from components.pages.patient.model import MODEL
from components.pages.patient.moves import open_patient
from components.widgets import Page, Tab, embed

__all__ = ["PAGE", "open_patient"]

PAGE = Page(
    path="patient",
    title="Patient",
    question="Why does the model say this of this patient, and how sure is it?",
    tabs=[Tab("explanation", "Explanation", [MODEL])],
    layout=lambda study: html.Div([html.P("For research, not diagnosis.", className="research-only"), embed(MODEL)]),
)
