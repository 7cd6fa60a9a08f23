"""The `machine` fixture, the `kit` marker, `--update-screens` and `--update-audio`.

Nothing of the kit is imported until a test asks for a machine: another project may have a `kit`
of its own.
"""

import sys
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from beamkit_pytest.context import VERDICTS_ONLY, running_test
from beamkit_pytest.sharing import session_folder

if TYPE_CHECKING:
    from kit import Machine

_describe_failure = pytest.StashKey[Callable[[], str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("beamkit").addoption(
        "--update-screens",
        action="store_true",
        help="save what the machine shows as the picture that each kit.assert_screen expects",
    )
    parser.getgroup("beamkit").addoption(
        "--update-audio",
        action="store_true",
        help="save what the machine plays as the sound that each kit.assert_audio expects",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "kit(*targets, **settings): override kit.toml for the `machine` fixture"
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    token = running_test.set(item)
    folder_token = session_folder.set(partial(_session_folder, item.config))
    try:
        return (yield)
    finally:
        running_test.reset(token)
        session_folder.reset(folder_token)


def _session_folder(config: pytest.Config) -> Path:
    """Each of xdist's workers has a folder inside the session's."""
    own: Path = config._tmp_path_factory.getbasetemp()  # type: ignore[attr-defined]
    return own.parent if hasattr(config, "workerinput") else own


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    """pytest would cut a list of hazards to its first and last few letters."""
    module = sys.modules.get("kit.analysis.hazards")
    if module and op == "==" and isinstance(left, list) and isinstance(right, list):
        hazards = left + right
        if not (left and right) and hazards and all(type(h) is module.Hazard for h in hazards):
            lines = [each.for_editors() for each in hazards]
            return [f"no hazards, but found {module.Hazards(hazards).brief}", *lines]
    return None


@pytest.fixture
def machine(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> "Machine":
    """The project of the nearest kit.toml, booted as far as its first instruction."""
    try:
        from kit.testing import failure_report, fixture
    except ModuleNotFoundError as error:
        hint = "the `machine` fixture cannot work beside another module called `kit`"
        raise pytest.fail.Exception(f"{error}: {hint}", pytrace=False) from None
    booted = fixture.boot_for(request.node)
    request.node.stash[_describe_failure] = partial(
        failure_report.describe, booted, tmp_path_factory
    )
    return booted


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.when == "call" and _describe_failure in item.stash:
        describe = item.stash[_describe_failure]
        del item.stash[_describe_failure]  # pytest keeps every item until the end
        if report.failed and VERDICTS_ONLY not in item.config.stash:
            # A section of the traceback shows even when captured output is hidden.
            if add_section := getattr(report.longrepr, "addsection", None):
                add_section("beamkit", describe())
            else:
                report.sections.append(("beamkit", describe()))
    return report
