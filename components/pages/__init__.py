"""The pages, in the order of the header."""

from components.pages import cohort, data, models, patient, report, rules, trends

PAGES = (cohort.PAGE, trends.PAGE, rules.PAGE, models.PAGE, patient.PAGE, report.PAGE, data.PAGE)
PANELS = {panel.name: panel for page in PAGES for panel in page.panels()}
