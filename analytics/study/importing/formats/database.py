"""SQLite files, and database servers by URL. A password is never stored, and never appears in a message."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from analytics.errors import UserError
from analytics.study.importing.limits import check_shape
from analytics.study.importing.table import Readers, Table

ROWS_AT_A_TIME = 50_000
_TIMEOUTS = {
    "postgresql": {"connect_timeout": 15},
    **{name: {"connect_timeout": 15, "read_timeout": 100} for name in ("mysql", "mariadb")},
}
_DRIVERS = {"mysql": "mysql+pymysql", "mariadb": "mariadb+pymysql", "postgres": "postgresql+psycopg"}


class Unreachable(UserError):
    """The server did not answer, or refused."""


def sqlite_tables(path: Path) -> Readers:
    def connect() -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))

    def read(name: str) -> Table:
        with connect() as database:
            quoted = name.replace('"', '""')
            return _table(f"table {name} of {path.name}", database.execute(f'select * from "{quoted}"'))

    with connect() as database:
        names = database.execute(
            "select name from sqlite_master where type = 'table' and name not like 'sqlite^_%' escape '^'"
        )
        return {name: partial(read, name) for (name,) in names}


def is_url(source: object) -> bool:
    return isinstance(source, str) and "://" in source


def server_tables(url: str) -> Readers:
    import sqlalchemy

    def read(name: str) -> Table:
        with _connection(url) as connection:
            everything = sqlalchemy.select(sqlalchemy.text("*")).select_from(sqlalchemy.table(name))
            result = connection.execute(everything)
            return _table(f"table {name}", result, list(result.keys()))

    with _connection(url) as connection:
        inspector = sqlalchemy.inspect(connection)
        return {
            name: cache(partial(read, name)) for name in (*inspector.get_table_names(), *inspector.get_view_names())
        }


def _table(name: str, cursor: Any, header: list[str] | None = None) -> Table:
    header = header or [column[0] for column in cursor.description]
    rows: list[tuple[Any, ...]] = []
    while more := cursor.fetchmany(ROWS_AT_A_TIME):
        rows.extend(map(tuple, more))
        check_shape(name, len(rows), len(header))
    return Table.of(name, pd.DataFrame.from_records(rows, columns=header, coerce_float=True))


@contextmanager
def _connection(url: str) -> Iterator[Any]:
    import sqlalchemy
    from sqlalchemy.exc import ArgumentError, SQLAlchemyError

    try:
        address = sqlalchemy.make_url(url)
        if "@" in (address.host or ""):
            raise ArgumentError
        address = address.set(drivername=_DRIVERS.get(address.drivername, address.drivername))
        if address.get_backend_name() == "sqlite" and not Path(address.database or "").is_file():
            raise UserError(f"There is no file called “{address.database}”.")
        options = _TIMEOUTS.get(address.get_backend_name(), {})
        engine = sqlalchemy.create_engine(address, poolclass=sqlalchemy.NullPool, connect_args=options)
    except ImportError as error:
        advice = "pip install 'cohortlens[postgres]'" if "psycopg" in str(error) else f"pip install {error.name}"
        raise UserError(f"The driver for this database is not installed. Run: {advice}") from None
    except UserError:
        raise
    except (ArgumentError, ValueError):
        example = "postgresql://user:password@host/database, with %40 for any @ in the password"
        raise UserError(f"That is not the address of a database. Write it like {example}.") from None
    try:
        with engine.connect() as connection:
            yield connection
    except (SQLAlchemyError, OSError, TypeError) as error:
        reason = str(getattr(error, "orig", error)).partition("\n")[0]
        for secret in filter(None, (address.password, address.query.get("password"))):
            reason = reason.replace(str(secret), "***")
        raise Unreachable(f"The database at {address.host or address.database} can't be read: {reason}.") from None
