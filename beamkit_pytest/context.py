"""What the plugin, and the kit's own ways of running pytest, tell each other."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import pytest

# A sweep or a watcher puts its own way to boot, from targets and settings, in the configuration.
BOOT = pytest.StashKey[Callable[[list[Any], dict[str, Any]], Any]]()
# Set where failures are expected by the hundred, and must cost no replay and leave no file.
VERDICTS_ONLY = pytest.StashKey[bool]()

running_test: ContextVar[pytest.Item | None] = ContextVar("running_test", default=None)
