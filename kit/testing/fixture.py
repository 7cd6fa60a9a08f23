"""Boots the machine that a test asks for."""

from collections.abc import Mapping
from typing import Any, cast

import pytest

from beamkit_asm.errors import KitError
from beamkit_pytest.context import BOOT, VERDICTS_ONLY
from kit.machine import machine
from kit.project.build import build
from kit.project.project import FileName, Options, nearest_project, with_paths_from


def boot_for(test: pytest.Item) -> machine.Machine:
    targets, options = _overrides(test)
    if not targets and (folder := nearest_project(test.path)):
        targets = [folder]
    if not targets and VERDICTS_ONLY not in test.config.stash:  # a sweep has its own target
        pytest.fail(f"there is no kit.toml beside {test.path} or above it", pytrace=False)
    try:
        booted: machine.Machine = test.config.stash.get(BOOT, boot)(targets, options)
    except KitError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    return booted


def boot(
    targets: list[FileName], options: dict[str, Any], defaults: Mapping[str, Any] | None = None
) -> machine.Machine:
    """`options` are the markers', and `defaults` a command line's."""
    defaults, marked = defaults or {}, options.get("defines", {})
    defines = {**(defaults.get("defines") or {}), **marked}
    built = build(targets, cast(Options, {**defaults, **options, "defines": defines}))
    built.require_effect(marked)
    return machine.Machine.of(built)


def _overrides(item: pytest.Item) -> tuple[list[FileName], dict[str, Any]]:
    """A test's own marker wins over its module's, define by define."""
    targets: list[FileName] = []
    options: dict[str, Any] = {}
    for marker in reversed(list(item.iter_markers("kit"))):
        beside = [item.path.parent / target for target in marker.args]
        named = zip(beside, marker.args, strict=True)
        targets = [path if path.exists() else name for path, name in named] or targets
        defines = {**options.get("defines", {}), **(marker.kwargs.get("defines") or {})}
        options |= {**marker.kwargs, "defines": defines}
    return targets, with_paths_from(item.path.parent, options)
