"""Reads a user's own tables into a Study.

A format's reader gives `Table`s of raw cells. A `Description`, written in study.toml or guessed, says what they mean.
`build` puts the two together.
"""

from analytics.study.importing.building import Imported, build
from analytics.study.importing.description import Description
from analytics.study.importing.sources import from_frame, import_tables, tables_at
from analytics.study.importing.tables import Tables

__all__ = ["Description", "Imported", "Tables", "build", "from_frame", "import_tables", "tables_at"]
