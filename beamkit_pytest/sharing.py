"""Lets tests share a scene. It is apart from `context`, so that a scene need not import pytest."""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

# Gives a folder that all the tests of this session share, even if they are in several processes.
session_folder: ContextVar[Callable[[], Path] | None] = ContextVar("session_folder", default=None)
