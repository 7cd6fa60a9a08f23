"""A database of what each command last read and made. It is also the lock on a project's steps."""

import marshal
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from beamkit_asm.errors import Cancelled, KitError
from kit.paths import cache_file

WAIT_SECONDS = 0.05  # between looks at whether the build is still wanted


class Record(NamedTuple):
    digest: str  # of the command and its inputs
    outputs: Mapping[str, bytes | None]  # with the contents of those that are held in memory


class Records:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, step: str) -> Record | None:
        row = self._database.execute("SELECT record FROM steps WHERE step = ?", [step]).fetchone()
        return Record(*marshal.loads(row[0])) if row else None

    def put(self, step: str, record: Record) -> None:
        data = marshal.dumps((record.digest, dict(record.outputs)))
        self._database.execute("REPLACE INTO steps VALUES (?, ?)", [step, data])

    def forget(self, step: str) -> None:
        self._database.execute("DELETE FROM steps WHERE step = ?", [step])

    def keep_only(self, steps: set[str]) -> None:
        """Forget removed steps. If one is added again, its old outputs may have changed."""
        for (step,) in self._database.execute("SELECT step FROM steps").fetchall():
            if step not in steps:
                self.forget(step)


@contextmanager
def locked(folder: Path, is_cancelled: Callable[[], bool]) -> Iterator[Records]:
    try:
        path = cache_file("steps", folder)
        path.parent.mkdir(parents=True, exist_ok=True)
        while not (database := _opened(path)):
            if is_cancelled():
                raise Cancelled
    except (OSError, RuntimeError, sqlite3.Error) as error:
        remedy = "set XDG_CACHE_HOME to a folder that can be written"
        raise KitError(f"cannot keep a record of the steps: {error}; {remedy}") from None
    with closing(database):
        yield Records(database)


def _opened(path: Path) -> sqlite3.Connection | None:
    """Opens and locks the database, or gives None if that must be tried again."""
    database = sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)
    try:
        database.executescript(
            """PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; BEGIN EXCLUSIVE;
            CREATE TABLE IF NOT EXISTS steps (step PRIMARY KEY, record); COMMIT"""
        )
    except sqlite3.DatabaseError as error:
        database.close()
        if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            path.unlink()
        elif error.sqlite_errorname != "SQLITE_BUSY":
            raise
        return None
    return database
