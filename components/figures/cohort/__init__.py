"""The Cohort page’s figures."""
