"""Stepping forwards and back, and breakpoints. None of it changes what the machine does."""

from kit.debugger.breakpoint_runner import Hit
from kit.debugger.breakpoints import Breakpoint
from kit.debugger.debugger import Debugger, debug

__all__ = ["Breakpoint", "Debugger", "Hit", "debug"]
