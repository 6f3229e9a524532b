"""The STULONG cohort. Nothing outside this folder and the simulation knows its columns or codes."""

from analytics.study.stulong.reader import read_stulong
from analytics.study.stulong.tables import TABLES, stulong_tables

__all__ = ["TABLES", "read_stulong", "stulong_tables"]
