"""State that the plugin shares with the kit's assertions, sweeps and watcher."""

from contextvars import ContextVar

import pytest

# Set by a sweep, where hundreds of tests may fail: a failure is not explained, and saves no file.
VERDICTS_ONLY = pytest.StashKey[bool]()

running_test: ContextVar[pytest.Item | None] = ContextVar("running_test", default=None)
