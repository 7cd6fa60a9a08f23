"""Turns calls of assemblers and linkers into stages, and stands in for any tool that is missing."""

import hashlib
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from beamkit_asm.core.job import FlagError
from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.files import Files, Inputs
from beamkit_asm.formats.dfs import CATALOGUE, Catalogue
from beamkit_asm.program import Program
from kit.errors import diagnostics_of, reading
from kit.learning import tool_calls
from kit.learning.actions import Action
from kit.learning.scratch import Changes, Scratch
from kit.learning.tool_calls import Call, Table
from kit.project import atomic_write, loading, outputs
from kit.project.build import Build, of_project
from kit.project.steps import relative

DIALECT_OF = {"ca65": "ca65", "ld65": "ca65", "mads": "mads", "beebasm": "beebasm"}  # or else rgbds
_VERSIONS = {"beebasm": "1.11", "ca65": "V2.19", "mads": "2.1.8", "rgbds": "v1.0.3"}
_CANNOT_RUN = 126, 127  # a shell's statuses


class Reply(NamedTuple):
    status: int = 0
    printed: bytes = b""
    errors: bytes = b""


class _Unit(NamedTuple):
    """An object file, or one member of a library."""

    source: Table
    read: set[str]


class AssemblerCalls:
    def __init__(self, scratch: Scratch) -> None:
        self.scratch = scratch
        self.stood_in_for: set[str] = set()
        self.failures: dict[Action, Sequence[Diagnostic]] = {}  # the calls that made nothing
        self.native_errors: dict[str, str] = {}  # by tool, the first that the kit stood in after
        self._objects: dict[bytes, list[_Unit]] = {}  # by their contents, since files get moved
        self.object_names: set[str] = set()
        self.dependency_files: set[str] = set()  # of rgbasm's -MG
        self.programs: dict[Action, Program] = {}

    @property
    def errors(self) -> list[Diagnostic]:
        """Each call that failed, and why. All but the first get one error, to be brief."""
        found: list[Diagnostic] = []
        for action, diagnostics in self.failures.items():
            errors = [str(each) for each in diagnostics if each.severity == "error"]
            text = self.scratch.for_user("\n".join(errors[:1] if found else errors))
            found.append(Diagnostic("error", f"`{action.text}` failed", None, text))
        return found

    def serve(
        self,
        tool: str,
        native: Sequence[str],
        words: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
    ) -> tuple[Reply, Action | None]:
        """Handles one call of a tool. `native` is the command for the real one, if it is installed.

        If that fails the kit tries too, since the source may be for another version of it. Below,
        `is_native` says that the real tool has done the work.
        """
        action = Action(shlex.join([tool, *words]), self.scratch.name_of(folder))
        action.text = self.scratch.without_own_path(action.text, action.folder)
        members = self._units_in(folder / words[1]) if tool == "ar65" and words[1:] else []
        reply = _run([*native, *words], folder, environment) if native else None
        is_native, changes = reply is not None and not reply.status, self.scratch.changes()
        try:
            if tool == "ar65":
                self._archive(words, folder, members, is_native)
            name_of = partial(self._name, folder)
            calls = [] if tool == "ar65" else tool_calls.calls_of(tool, words, name_of)
            replies = [self._follow(call, action, changes, is_native) for call in calls]
        except KitError as error:
            action.stage, action.changes = None, changes
            action.refusal = self.scratch.for_user(f"{error}, in `{action.text}`")
            if not is_native:
                self.failures[action] = [Diagnostic("error", str(error), None, _text_of(reply))]
            return reply or Reply(1, errors=f"{error}\n".encode()), action
        if reply is None or not is_native:
            self.stood_in_for.add(tool)
            if reply and not any(call.is_question for call in calls):
                self.native_errors.setdefault(tool, self.scratch.for_user(_first_error(reply)))
            reply = next(reversed(replies), Reply())
        action.changes.add(changes)
        action.changes.add(self.scratch.changes())
        action.changes.read -= self.object_names
        action.changes.written -= self.object_names
        return reply, action if action.stage else None

    def _name(self, folder: Path, name: str) -> str:
        return self.scratch.name_of(folder / name.replace("\\", "/"))

    def _real_name(self, name: str) -> str:
        """A script from Windows or macOS may name a tool's input in another case."""
        with reading():
            return self.scratch.name_of(Files(self.scratch.folder).find(name))

    def _follow(self, call: Call, action: Action, changes: Changes, is_native: bool) -> Reply:
        dialect = DIALECT_OF.get(call.tool, "rgbds")
        if call.is_question:
            return Reply(printed=f"{call.tool} {_VERSIONS[dialect]}\n".encode())
        call.files[:] = map(self._real_name, call.files)
        for key in {"disc-base", "link-config"} & call.table.keys():
            call.table[key] = self._real_name(call.table[key])
        table = call.table | ({} if action.folder == "." else {"folder": action.folder})
        if not is_native:
            self._write(dict.fromkeys(call.by_products, b""))
        if call.tool in ("ca65", "rgbasm"):
            self._assemble(call, table, changes, is_native)
            return Reply()
        action.stage = {"dialect": dialect, **self._sources(call, table, action), **table}
        action.by_products.update(call.by_products)
        labels = [name for name in call.by_products if not name.endswith((".map", ".h", ".hea"))]
        action.labels = [*filter(None, [table.get("symbols")]), *labels]
        if "disc-base" in table:
            with reading():
                base = (self.scratch.folder / table["disc-base"]).read_bytes()
            action.stage["disc-option"] = int(Catalogue.unpack(base.ljust(CATALOGUE, b"\0")).boot)
        if call.tool == "beebasm" and call.flags.has("-o") and not call.flags.has("-do"):
            if all(file.name for file in self.program_of(action).files):
                del action.stage["output"]  # which is only for a SAVE with no name
        elif "output" in table and table["output"].startswith(("../", "/")):
            action.changes.written.add(table["output"])
        if call.tool == "rgbfix":
            action.changes.read.add(call.files[0])
        return Reply() if is_native else self._stand_in(call, action)

    def _sources(self, call: Call, table: Table, action: Action) -> Table:
        if call.tool not in ("ld65", "rgblink"):
            with reading():
                (self.scratch.folder / call.files[0]).stat()
            return {"sources": call.files[:1]}
        sources = []
        libraries = [call.name_of(name) for name in call.flags.values("--lib")]
        for name in [*call.files, *libraries]:
            path = self._object_path(call, name)
            units = self._units_in(path) if path else []
            sources += [unit.source for unit in units]
            action.changes.read.update(*(unit.read for unit in units))
            if path and units:
                self.object_names.add(self.scratch.name_of(path))
            elif path and name not in libraries:
                sources.append({"file": self.scratch.name_of(path)})
            elif name.endswith((".lib", ".a")) and name not in libraries:
                table["ld65"] = f"{table['ld65']} --lib {shlex.quote(Path(name).name)}".strip()
            elif name not in libraries:
                raise KitError(f"there is no object file '{name}'")
        if not sources:
            raise KitError("it links nothing that the build assembled")
        return {"sources": sources}

    def _object_path(self, call: Call, name: str) -> Path | None:
        folders = [call.name_of(each) for each in call.flags.values("--obj-path", "-L")]
        names = (
            name,
            *(f"{folder}/{relative(Path(name), Path(call.name_of('.')))}" for folder in folders),
        )
        return next(filter(Path.is_file, map(self.scratch.folder.joinpath, names)), None)

    def _units_in(self, path: Path) -> list[_Unit]:
        return self._objects.get(_digest(path), []) if path.is_file() else []

    def _assemble(self, call: Call, table: Table, changes: Changes, is_native: bool) -> None:
        """Notes which source an object file is from. The kit's stand-in holds only that name."""
        name = table.pop("output", None)
        source, path = {"file": call.files[0], **table}, self.scratch.folder / call.files[0]
        with reading():
            if re.search(rb'(?m)^\s*\.fopt\s+compiler,\s*"cc65', path.read_bytes()[:1000]):
                raise FlagError("the kit does not compile C")
        if call.flags.has("-MG"):
            self.dependency_files.update(call.by_products)
        if not is_native:
            self._write({name: f"{source}\n".encode()} if name else {})
            if call.flags.has("-MG"):
                self._list_dependencies(call, source)
        if name and (self.scratch.folder / name).is_file():
            self.object_names.add(name)
            read = changes.read - changes.written
            self._objects[_digest(self.scratch.folder / name)] = [_Unit(source, read)]

    def _list_dependencies(self, call: Call, source: Table) -> None:
        """Writes the rules of rgbasm's -MG, by which `make` learns which assets to convert."""
        inputs: Inputs = {}
        missing = []
        try:
            self._build({"dialect": "rgbds", "sources": [source]}, inputs)
        except AssemblyError as error:
            missing = re.findall(r"error: cannot read '([^']+)'", str(error))
        folder = self.scratch.folder / source.get("folder", ".")
        read = [relative(path, folder) for path in inputs if path.is_file()]
        targets = " ".join(call.flags.values("-MT", "-MQ", "-o"))
        names = [name.replace(" ", "\\ ") for name in (*read, *missing)]
        rules = "".join(f"{targets}: {name}\n" for name in names)
        self._write(dict.fromkeys(call.by_products, rules.encode()))

    def _archive(
        self, words: Sequence[str], folder: Path, earlier: list[_Unit], is_native: bool
    ) -> None:
        if len(words) < 3 or words[0] not in ("a", "r"):
            return
        added = [self._units_in(folder / name) for name in words[2:]]
        if not all(added):
            raise KitError("it adds an object that the build did not assemble")
        members = {
            unit.source["file"]: unit._replace(source=unit.source | {"library": True})
            for units in (earlier, *added)
            for unit in units
        }
        name = self._name(folder, words[1])
        if not is_native:
            self._write({name: f"{list(members.values())}\n".encode()})
        self.object_names.add(name)
        self._objects[_digest(folder / words[1])] = list(members.values())

    def _stand_in(self, call: Call, action: Action) -> Reply:
        """Builds with the kit. After an error the build goes on, so that all of it is learnt."""
        stage = action.stage or {}
        try:
            built = self._build(stage)
            products = outputs.of_build(built)
        except KitError as error:
            self.failures[action] = diagnostics_of(error)
            self._write(dict.fromkeys(filter(None, map(stage.get, ("output", "symbols"))), b""))
            return Reply()
        if call.tool == "rgblink" and "output" not in stage:  # it is run for its labels alone
            products = {path: products[path] for path in built.project.products.values()}
        atomic_write.replace(products)
        self.programs[action] = built.program
        return Reply(printed=outputs.printed_by(built).encode(errors="surrogateescape"))

    def program_of(self, action: Action) -> Program:
        if action not in self.programs:
            with suppress(KitError):
                self.programs[action] = self._build(action.stage or {}).program
        return self.programs.get(action, Program())

    def _build(self, table: Table, inputs: Inputs | None = None) -> Build:
        machine = {"machine": "65c02"} if table["dialect"] == "ca65" else {}
        with reading():
            settings = loading.from_table(self.scratch.folder, machine | table, {})
            return of_project(replace(settings, protects_files=False), settings.files(inputs))

    def _write(self, files: Mapping[str, bytes]) -> None:
        atomic_write.replace({self.scratch.folder / name: data for name, data in files.items()})


def _text_of(reply: Reply | None) -> str:
    return (reply.errors or reply.printed).decode(errors="replace").strip() if reply else ""


def _first_error(reply: Reply) -> str:
    lines = _text_of(reply).splitlines() or [f"exit status {reply.status}"]
    return next(filter(re.compile(r"(?i)\berrors?\b").search, lines), lines[0]).strip()


def _digest(path: Path) -> bytes:
    return hashlib.sha1(Files().read_bytes(path)).digest()


def _is_unwanted_help(line: Sequence[str], printed: bytes) -> bool:
    """RGBDS 1.0 takes the old flag -h as a call for help, makes nothing, and exits with 0."""
    usage = f"usage: {Path(line[0]).stem}".lower().encode()
    return printed.lower().startswith(usage) and len(line) > 2 and "--help" not in line


def _run(line: Sequence[str], folder: Path, environment: Mapping[str, str]) -> Reply | None:
    """None if the tool cannot run here, as when a project holds a copy for another system."""
    with suppress(OSError):
        done = subprocess.run(
            line,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if done.returncode not in _CANNOT_RUN:
            status = done.returncode or int(_is_unwanted_help(line, done.stdout or done.stderr))
            return Reply(status, done.stdout, done.stderr)
    return None
