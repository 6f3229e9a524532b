"""The pages, in the order of the header."""

from importlib import import_module
from importlib.util import find_spec

from components.widgets import Page

_NAMES = ("cohort", "trends", "rules", "models", "patient", "report", "data")
_MODULES = [import_module(f"{__name__}.{name}") for name in _NAMES if find_spec(f"{__name__}.{name}")]
PAGES: list[Page] = [module.PAGE for module in _MODULES if hasattr(module, "PAGE")]
PANELS = {panel.name: panel for page in PAGES for panel in page.panels()}
