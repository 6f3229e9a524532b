"""A test that the data suggested can't be confirmed by the same data, and says so."""

from analytics.core import Context, Note, Question


class FollowUpTest(Question):
    quick = True
    one_row_each = True

    planned: bool = False
    """The test was chosen before anyone looked at these patients. Nothing in the data can show that, so it is asked."""

    def hindsight(self, context: Context) -> Note:
        if self.planned:
            return Note(text="You marked this test as planned before the data were seen.")
        return Note(
            text=f"Exploratory: this test uses the same {context.study.about.people} as the rule or chart that "
            "suggested it, so it confirms nothing and its p-value flatters. Repeat it on others.",
            level="caution",
        )

    @property
    def standing(self) -> str:
        """For the methods paragraph."""
        if self.planned:
            return "The test was planned in advance."
        return "The test was suggested by the same data, and is exploratory."
