"""The `machine` fixture, the `kit` marker, `--update-screens`, and what a failing test reports."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import kit
from kit import screens

if TYPE_CHECKING:
    from kit.project import FileName
    from kit.tracing.timing import Activation

MOST_LINES = 200

# A sweep or a watcher that runs pytest puts its own way to boot in the configuration's stash.
BOOT = pytest.StashKey[Callable[[list["FileName"], dict[str, Any]], "kit.Machine"]]()
# Set where failures are expected by the hundred, and must cost no replay and leave no file.
VERDICTS_ONLY = pytest.StashKey[bool]()

_booted = pytest.StashKey[tuple["kit.Machine", pytest.TempPathFactory]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("beamkit").addoption(
        "--update-screens",
        action="store_true",
        help="write the pictures that kit.assert_screen expects, from what the machine shows",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "kit(*targets, **settings): override kit.toml for the `machine` fixture"
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    update, read_only = item.config.option.update_screens, VERDICTS_ONLY in item.config.stash
    token = screens.policy.set(screens.Policy(item.path.parent, update, read_only))
    try:
        return (yield)
    finally:
        screens.policy.reset(token)


@pytest.fixture
def machine(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> "kit.Machine":
    """The project of the nearest kit.toml, booted as far as its first instruction."""
    from kit.project import nearest_project

    targets, options = _overrides(request.node)
    if not targets and (folder := nearest_project(request.path)):
        targets = [folder]
    if not targets and VERDICTS_ONLY not in request.config.stash:  # a sweep has its own target
        pytest.fail(f"there is no kit.toml beside {request.path} or above it", pytrace=False)
    try:
        booted = request.config.stash.get(BOOT, boot)(targets, options)
    except kit.KitError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    request.node.stash[_booted] = booted, tmp_path_factory
    return booted


def boot(targets: list["FileName"], options: dict[str, Any]) -> "kit.Machine":
    return kit.boot(*targets, **options)


def _overrides(item: pytest.Item) -> tuple[list["FileName"], dict[str, Any]]:
    """A test's own marker wins over its module's, define by define."""
    from kit.project import with_paths_from

    targets: list[FileName] = []
    options: dict[str, Any] = {}
    for marker in reversed(list(item.iter_markers("kit"))):
        beside = [item.path.parent / target for target in marker.args]
        named = zip(beside, marker.args, strict=True)
        targets = [path if path.exists() else name for path, name in named] or targets
        defines = {**options.get("defines", {}), **(marker.kwargs.get("defines") or {})}
        options |= {**marker.kwargs, "defines": defines}
    return targets, with_paths_from(item.path.parent, options)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.when == "call" and _booted in item.stash:
        booted, folders = item.stash[_booted]
        del item.stash[_booted]  # pytest keeps every item until the end
        if report.failed and VERDICTS_ONLY not in item.config.stash:
            text = _describe(booted, folders)
            # A section of the traceback shows even when captured output is hidden.
            if add_section := getattr(report.longrepr, "addsection", None):
                add_section("beamkit", text)
            else:
                report.sections.append(("beamkit", text))
    return report


def _describe(booted: "kit.Machine", folders: pytest.TempPathFactory) -> str:
    from kit import outputs

    latest = {name: (worst, trace) for name, worst, trace in booted.examined}
    unit = booted.platform.clocks_per_m_cycle
    parts = [_worst_activation(name, *examined, unit) for name, examined in latest.items()]
    if booted.last_trace and booted.last_trace.hazards:
        parts.append("\n".join(["Hazards in the last run:", *map(str, booted.last_trace.hazards)]))
    parts += [f"Not emulated: {each.feature}" for each in booted.not_emulated]
    picture = booted.model.screen()
    if picture is not None:
        path = folders.mktemp("beamkit") / "screen.png"
        outputs.write({path: outputs.png(picture)})
        parts.append(f"Screenshot: {path}")
    return "\n\n".join(parts) or repr(booted)


def _worst_activation(
    name: str, worst: "Activation", trace: "kit.Trace", clocks_per_m_cycle: int | None
) -> str:
    in_m_cycles = f" ({worst.cycles // clocks_per_m_cycle} M-cycles)" if clocks_per_m_cycle else ""
    lines = [
        f"The worst activation of {name}: {worst.cycles} cycles{in_m_cycles}, "
        f"{worst.elapsed} elapsed, "
        f"in frame {worst.frame} from line {worst.line}, clock {worst.clock}",
        "cycles  times",
    ]
    costs = trace.costs_in(worst)
    for cost in costs[:MOST_LINES]:
        place = f"{Path(cost.source.file).name}:{cost.source.line}" if cost.source else ""
        written = cost.source.text.strip() if cost.source else ""
        lines.append(
            f"{cost.cycles:6} {cost.count:6}  ${cost.address:04X} {cost.text:14} {place}  {written}"
        )
    if rest := costs[MOST_LINES:]:
        lines.append(
            f"{sum(cost.cycles for cost in rest):6}         in {len(rest)} more instructions"
        )
    return "\n".join(line.rstrip() for line in lines)
