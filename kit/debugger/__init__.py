"""Stepping forwards and back, and breakpoints. None of it changes what the machine does."""

from kit.debugger.breakpoints import Breakpoint
from kit.debugger.debugger import Debugger, debug
from kit.debugger.lookout import Hit

__all__ = ["Breakpoint", "Debugger", "Hit", "debug"]
