"""The tables that an import may draw on."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Self

from analytics.errors import UserError, unknown
from analytics.study.importing.description import Source
from analytics.study.importing.formats import open_file
from analytics.study.importing.table import Readers, Table


class Tables:
    """Only the files given here can be reached, whatever a description names."""

    def __init__(self, files: Mapping[str, Callable[[], Readers]]) -> None:
        self.files = {name: cache(opener) for name, opener in files.items()}

    @classmethod
    def in_folder(cls, folder: Path, names: Iterable[str], encoding: str = "utf-8") -> Self:
        return cls({name: partial(open_file, folder / name, encoding) for name in names})

    @classmethod
    def holding(cls, **tables: Table) -> Self:
        return cls({"": lambda: {name: partial(tables.__getitem__, name) for name in tables}})

    @property
    def sources(self) -> list[Source]:
        """A file's only table goes unnamed, since next month's sheet may be called otherwise."""
        found = ((file, list(opener())) for file, opener in self.files.items())
        return [Source(file=file, table=name if len(names) > 1 else "") for file, names in found for name in names]

    def __getitem__(self, source: Source) -> Table:
        file = source.file or next(iter(self.files), "")
        if file not in self.files:
            raise unknown("file of this study", file, self.files)
        readers = self.files[file]()
        name = source.table or next(iter(readers), "")
        if name not in readers:
            raise unknown(f"table in {file}" if file else "table", name, readers)
        table = readers[name]()
        if not len(table):
            raise UserError(f"There are no rows of data in {table.name}.")
        return table
