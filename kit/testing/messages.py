"""What `kit watch` and the process that runs its tests send each other.

The worker answers each `Request` with a `Started` and a `Result` for each test, and then
`Finished`. Anything that is sent to it in the meantime abandons the run.
"""

from pathlib import Path
from typing import NamedTuple

from kit.project.settings import Options


class Request(NamedTuple):
    folder: Path
    options: Options
    done: frozenset[str] = frozenset()  # tests to skip, which ran before the last worker died


class Started(NamedTuple):
    test: str  # empty while pytest is between tests, or collecting them


class Finished(NamedTuple):
    error: str | None
