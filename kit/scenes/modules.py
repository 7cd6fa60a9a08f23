"""Loads a scene, and the project's modules that it imports, through the files of a build.

So they are watched, and none is ever out of date. Python's own importer would keep each module for
the life of the process, and its search path is shared by every thread.
"""

import ast
import builtins
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

from beamkit_asm import checkpoints
from beamkit_asm.errors import KitError
from beamkit_asm.files import Files
from beamkit_asm.source import SourceFile

_CHECK = "__check__"


class Modules:
    def __init__(self, files: Files, folders: Sequence[Path]) -> None:
        self.files, self.folders = files, folders
        self.sources: dict[str, SourceFile] = {}  # by the name that tracebacks give
        self._loaded: dict[Path, ModuleType] = {}
        self._builtins = vars(builtins) | {
            "__import__": self._import,
            "print": partial(print, file=sys.stderr),  # standard output may be for JSON
            _CHECK: checkpoints.check,
        }

    def load(self, path: Path, name: str) -> ModuleType:
        """`path` is a module's file, or the folder of a package that has no `__init__.py`."""
        if path in self._loaded:
            return self._loaded[path]
        # `dataclasses` looks a module up by its name.
        module = self._loaded[path] = sys.modules[f"<{name}>"] = ModuleType(f"<{name}>")
        is_package = path.suffix != ".py" or path.stem == "__init__"
        module.__package__ = name if is_package else name.rpartition(".")[0]
        if path.parent == self.folders[0] and not is_package:  # however it was imported
            module.__package__ = path.parent.name
        if path.suffix == ".py":
            source = self.files.read_source(path)
            self.sources[source.name] = source
            if b"\0" in (data := self.files.read_bytes(path)):
                raise KitError(f"{path.name} is binary or UTF-16; save it as UTF-8")
            vars(module).update(__file__=str(path.absolute()), __builtins__=self._builtins)
            tree = _with_checks(ast.parse(data, source.name))
            exec(compile(tree, source.name, "exec", dont_inherit=True), vars(module))
        return module

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        whole = resolve_name("." * level + name, (globals or {}).get("__package__"))
        first, *rest = whole.split(".")
        folder = self._folder_with(first)
        top = module = folder and self._module(folder, first)
        if not (folder and top and module):
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        for depth, part in enumerate(rest, 1):
            inner = self._module(folder, ".".join([first, *rest[:depth]]))
            if inner is None:
                raise ModuleNotFoundError(f"No module named {whole!r}")
            setattr(module, part, inner)
            module = inner
        for each in fromlist or ():
            if not hasattr(module, each) and (inner := self._module(folder, f"{whole}.{each}")):
                setattr(module, each, inner)
        return module if fromlist else top

    def _folder_with(self, name: str) -> Path | None:
        """A scene called `random` or a folder called `kit` must not hide the real one."""
        if name in sys.stdlib_module_names or name == "kit":
            return None
        for folder in self.folders:
            if self._file(folder / name) or any((folder / name).glob("*.py")):
                return folder
        return None

    def _module(self, folder: Path, name: str) -> ModuleType | None:
        stem = folder.joinpath(*name.split("."))
        path = self._file(stem) or (stem if stem.is_dir() else None)
        return self.load(path, name) if path else None

    def _file(self, stem: Path) -> Path | None:
        return next(filter(self.files.has, [stem / "__init__.py", stem.with_suffix(".py")]), None)


def _with_checks(tree: ast.Module) -> ast.Module:
    """A save must be able to end a loop even if that forgets to run the machine."""
    for loop in [node for node in ast.walk(tree) if isinstance(node, ast.While)]:
        loop.body.insert(0, ast.Expr(ast.Call(ast.Name(_CHECK, ast.Load()), [], [])))
    return ast.fix_missing_locations(tree)
