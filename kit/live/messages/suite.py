"""What the page is told of a run of the tests."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from beamkit_asm.errors import KitError
from beamkit_asm.files import Files
from beamkit_asm.source import printable
from kit import png
from kit.live.latest_messages import Json
from kit.paths import real_path
from kit.testing.results import Result, SuiteResult

MOST_SCREENSHOTS = 12


def suite_message(event: SuiteResult, folder: Path) -> Json:
    """`folder` is the project's folder."""
    with_picture = [each for each in event.results if each.screenshot][:MOST_SCREENSHOTS]
    return {
        "build": event.build,
        "results": [_result(each, each in with_picture) for each in event.results],
        "newly_failing": [result.name for result in event.newly_failing],
        "error": event.error,
        "files": list(_python_files(event, folder)),
    }


def _result(result: Result, wants_picture: bool) -> Json:
    picture = png.data_url(result.screenshot) if result.screenshot and wants_picture else None
    return result.as_json() | {"screenshot": picture}


def _python_files(event: SuiteResult, folder: Path) -> Iterator[Json]:
    """The project's tests and scenes that failures lead to. The page has the rest of the source."""
    for name in sorted({line.file for each in event.results for line in each.sources}):
        path = real_path(folder / name)
        if path.suffix == ".py" and path.is_relative_to(real_path(folder)):
            with suppress(OSError, KitError):
                lines = list(map(printable, Files().read_source(path).lines))
                yield {"name": name, "title": name, "lines": lines}
