"""The `machine` fixture, the `kit` marker, and what a failing test reports about its machine."""

from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import kit

if TYPE_CHECKING:
    from kit.timing import Activation

MOST_LINES = 200

_booted = pytest.StashKey[tuple["kit.Machine", pytest.TempPathFactory]]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "kit(*targets, **settings): override kit.toml for the `machine` fixture"
    )


@pytest.fixture
def machine(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> "kit.Machine":
    """The project of the nearest kit.toml, booted as far as its first instruction."""
    from kit.project import nearest_project

    targets, options = _overrides(request.node)
    if not targets:
        folder = nearest_project(request.path)
        if folder is None:
            pytest.fail(f"there is no kit.toml beside {request.path} or above it", pytrace=False)
        targets = [folder]
    try:
        booted = kit.boot(*targets, **options)
    except kit.KitError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    request.node.stash[_booted] = booted, tmp_path_factory
    return booted


def _overrides(item: pytest.Item) -> tuple[list[Path | str], dict[str, Any]]:
    """A test's own marker wins over its module's, define by define."""
    from kit.project import as_paths

    targets: list[Path | str] = []
    options: dict[str, Any] = {}
    for marker in reversed(list(item.iter_markers("kit"))):
        beside = [item.path.parent / target for target in marker.args]
        named = zip(beside, marker.args, strict=True)
        targets = [path if path.exists() else name for path, name in named] or targets
        defines = {**options.get("defines", {}), **(marker.kwargs.get("defines") or {})}
        options |= {**marker.kwargs, "defines": defines}
    if options.get("include"):
        options["include"] = [item.path.parent / path for path in as_paths(options["include"])]
    if options.get("labels"):
        options["labels"] = item.path.parent / options["labels"]
    return targets, options


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.when == "call" and _booted in item.stash:
        booted, folders = item.stash[_booted]
        del item.stash[_booted]  # pytest keeps every item until the end
        if report.failed:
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
