"""Does once, for the processes of `forking.py`, what each would otherwise do as it starts."""

import gc
import pkgutil
from importlib import import_module

import pytest  # noqa: F401

import kit
import tests.forking  # noqa: F401

for module in pkgutil.walk_packages(kit.__path__, "kit."):
    if not module.name.startswith(("kit.__main__", "kit.lsp", "kit.cli.lsp")):
        import_module(module.name)

# A build in each dialect reads its grammar.
for sample in "elite-split", "atari-dli", "gb-framebuffer", "x16-parallax":
    kit.assemble(sample)

gc.freeze()
