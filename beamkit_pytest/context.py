"""What the plugin, and the kit's own ways of running pytest, tell each other."""

from contextvars import ContextVar

import pytest

# Set where failures are expected by the hundred, and must cost no replay and leave no file.
VERDICTS_ONLY = pytest.StashKey[bool]()

running_test: ContextVar[pytest.Item | None] = ContextVar("running_test", default=None)
