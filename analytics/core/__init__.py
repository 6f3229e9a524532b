"""What every analysis shares."""

from analytics.core.answer import Answer, Note, Provenance
from analytics.core.context import Context
from analytics.core.question import Names, Question
from analytics.core.rule import Rule

__all__ = ["Answer", "Context", "Names", "Note", "Provenance", "Question", "Rule"]
