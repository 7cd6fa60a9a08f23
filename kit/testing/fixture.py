"""Boots the machine that a test asks for."""

from collections.abc import Callable

import pytest

from beamkit_asm.errors import KitError
from beamkit_pytest.context import VERDICTS_ONLY
from kit.machine.machine import Machine
from kit.project.kit_toml import nearest_project
from kit.project.pipeline import build
from kit.project.settings import FileName, Options, combined, with_paths_from
from kit.scenes import playing

# A sweep or `kit watch` stashes a function here, to be called in place of `boot`.
BOOT = pytest.StashKey[Callable[[list[FileName], Options], Machine]]()


def boot_for(test: pytest.Item) -> Machine:
    try:
        targets, options = _overrides(test)
        if not targets and (folder := nearest_project(test.path)):
            targets = [folder]
        if not targets and VERDICTS_ONLY not in test.config.stash:  # a sweep has its own target
            pytest.fail(f"there is no kit.toml beside {test.path} or above it", pytrace=False)
        return test.config.stash.get(BOOT, boot)(targets, options)
    except KitError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


def boot(targets: list[FileName], options: Options, defaults: Options | None = None) -> Machine:
    """`options` come from the test's markers, and `defaults` from `kit watch`'s command line."""
    built = build(targets, combined(defaults or {}, options))
    built.require_effect(options.get("defines"))
    return playing.start(built)


def _overrides(item: pytest.Item) -> tuple[list[FileName], Options]:
    """A test's own marker wins over its module's, define by define."""
    targets: list[FileName] = []
    options: Options = {}
    for marker in reversed(list(item.iter_markers("kit"))):
        beside = [item.path.parent / target for target in marker.args]
        named = zip(beside, marker.args, strict=True)
        targets = [path if path.exists() else name for path, name in named] or targets
        options = combined(options, marker.kwargs)
    return targets, with_paths_from(item.path.parent, options)
