"""What ld65 does: joins the files by a configuration, and makes the output files."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path

from beamkit_asm.core import link, symbols
from beamkit_asm.core.flags import flags_of
from beamkit_asm.core.job import Job
from beamkit_asm.core.memory_image import SIZE, MemoryImage, first_overlap
from beamkit_asm.core.reporter import SilentError
from beamkit_asm.core.unit import Fragment, ObjectUnit
from beamkit_asm.diagnostics import FatalError
from beamkit_asm.dialects.ca65.assembly import Layout, Member
from beamkit_asm.dialects.ca65.config import OUTPUT, Config
from beamkit_asm.dialects.ca65.default_configs import platform_of
from beamkit_asm.dialects.ca65.installation import HOW_TO_GET, installed
from beamkit_asm.dialects.ca65.libraries import LibraryResolver, inputs_of
from beamkit_asm.dialects.ca65.link_config import Reader
from beamkit_asm.dialects.ca65.linker_state import SegmentLinker
from beamkit_asm.dialects.ca65.output import OutputFiles
from beamkit_asm.dialects.ca65.placement import Placer, Span
from beamkit_asm.dialects.ca65.stock_configs import STOCK_CONFIGS, ConfigBuilder
from beamkit_asm.dialects.ca65.systems import SYSTEMS, System, system_in
from beamkit_asm.program import Program, SavedFile

_DEFAULT_START = 0x200  # ld65's default for %S
_NUMBER = re.compile(r"(?:\$|0[xX])([0-9A-Fa-f]{1,8})|(-?0[0-7]{0,11})|(-?[1-9][0-9]{0,9})")


class Linker(SegmentLinker):
    def __init__(self, job: Job, units: Sequence[ObjectUnit[Layout]]) -> None:
        self.units, self.inputs = units, list(inputs_of(units))
        super().__init__(job, [each for each in self.inputs if not isinstance(each, Member)])
        self.platform = platform_of(job.target.machine)
        self.flags = flags_of("ld65", job.target.flags)
        self.has_flags = "ld65" in job.target.flags
        self.config = Config()
        self.spans: list[Span] = []

    def may_share_name(self, one: object, other: object) -> bool:
        return self.flags.has("--allow-multiple-definition")

    def key_of(self, name: str, symbol: symbols.Symbol) -> Hashable:
        return symbol

    def preferred_names(self) -> link.Named[Layout]:
        return {}

    def place(self) -> None:
        for unit in filter(lambda unit: unit.layout.is_library_member, self.units):
            self.add_diagnostics(unit.diagnostics, not unit.is_complete)
        if not self.modules:
            raise FatalError("there is nothing to link but libraries")
        self._follow_flags()
        path = self._configuration_path()
        self.config = self._configuration(path)
        libraries = LibraryResolver(self, self.config, self.inputs)
        libraries.link(self.flags, self._system_of(path))
        for name, (value, origin) in self.config.weak.items():
            self.provide(name, value, origin)
        self.spans = Placer(self, self.config).place()
        for module in self.modules:
            for fragment, (section, offset, fixed) in module.unit.layout.positions.items():
                if section in module.addresses:
                    address = module.addresses[section] + offset if fixed is None else fixed
                    module.addresses[fragment] = address
                    if section in module.banks:
                        module.banks[fragment] = module.banks[section]
        self._check_imports(libraries.absent)
        self._check_processor()

    def _check_processor(self) -> None:
        uses = (module.unit.layout.first_65816 for module in self.modules)
        self.origin = next(filter(None, uses), None)
        if self.origin:
            self.warn("this needs a 65816, which no machine here has: it is built, but cannot run")

    def _follow_flags(self) -> None:
        for define in self.flags.values("-D"):
            name, _, value = define.partition("=")
            if name in self.exports:
                self.fail(self.exports[name][1].origin, f"'{name}' is also defined by ld65's -D")
            self.provide(name, self._number("-D", value))
        for name in self.flags.values("-u"):
            self.require(name.partition(":")[0])

    def _number(self, flag: str, text: str) -> int:
        found = _NUMBER.fullmatch(text)
        if not found or not found.lastindex:
            raise self.flags.error(flag, f"needs a number, such as $C000, and not '{text}'")
        return int(found[found.lastindex], (16, 8, 10)[found.lastindex - 1])

    def _configuration_path(self) -> Path | None:
        """The file need not exist if it has the name of a stock configuration."""
        files, system, path = self.job.files, system_in(self.flags), self.job.target.link_config
        if path is None:
            return Path(f"{system.name}.cfg") if system else None
        if files.has(path) or not path.is_relative_to(files.folders[0]):
            return path
        name = path.relative_to(files.folders[0])
        others = (files.folders[0] / each / name for each in self.flags.values("--cfg-path"))
        return next(filter(files.has, others), path)

    def _system_of(self, path: Path | None) -> System:
        named = SYSTEMS.get(path.stem.partition("-")[0]) if path else None
        return system_in(self.flags) or named or SYSTEMS[self.platform.library]

    def _configuration(self, path: Path | None) -> Config:
        given, files = self.flags.last("-S"), self.job.files
        start = None if given is None else self._number("-S", given)
        builder = ConfigBuilder(self, start)
        if path is None:
            self.platform.configure(builder, self.platform)
            return replace(builder.finished(), is_default=True)
        is_bare = path.parent in (Path(), files.folders[0])
        if self.job.target.link_config is None or (is_bare and not files.has(path)):
            found = installed(files, "cfg", path.name)
            if not found and path.name in STOCK_CONFIGS:
                STOCK_CONFIGS[path.name](builder)
                return builder.finished()
            if not found and path.stem.partition("-")[0] in SYSTEMS:
                self.origin = None
                raise FatalError(
                    f"cannot read '{path.name}', which may come with cc65. {HOW_TO_GET}"
                )
            path = found or path
        faults, default = self.faults, _DEFAULT_START if self.has_flags else self.platform.start
        config = Reader(self, self.job.read_code(path), start, default).read()
        if self.faults != faults:
            raise SilentError("to link by a faulty configuration would only add false errors")
        return config

    def _check_imports(self, absent_libraries: Sequence[str]) -> None:
        for name, origin in self.imports:
            if name not in self.exports:
                hint = self.suggest(name, self.exports)
                tables = (module.unit.symbols for module in self.modules)
                if defined := next((each[name] for each in tables if name in each), None):
                    hint = f"; it is defined at {defined.origin}"
                elif absent_libraries and not hint:
                    hint = (
                        f"; of {absent_libraries[0]}, only the headers are built in. {HOW_TO_GET}"
                    )
                self.fail(origin, f"'{name}' is imported, but no file exports it{hint}")

    def fill(
        self, module: link.Module[Layout], fragment: Fragment, last: link.Filled | None
    ) -> link.Filled:
        """The program has no bytes for what is only reserved, and no pieces past $FFFF."""
        segment = module.unit.layout.positions[fragment].section.segment
        is_written = self.config.segments[segment].is_written
        if not module.unit.layout.has_source:
            return link.Filled(None, [], super().fill(module, fragment, None).data)
        if is_written and module.addresses[fragment] + fragment.size < SIZE:
            return super().fill(module, fragment, last)
        _, pieces, data = super().fill(module, fragment, None)
        if not is_written:
            for self.origin in (piece.origin for piece in pieces if any(piece.data)):
                self.warn(f"segment '{segment}' only reserves space: this is lost")
            pieces = [piece._replace(data=b"", opcode=None, operand=0) for piece in pieces]
        return link.Filled(None, [piece for piece in pieces if piece.address < SIZE], data)

    def finish(self, program: Program) -> Program:
        files, config = OutputFiles(self, self.config, self.spans), self.config
        others = self._other_files(files)
        main = self._main_file(others, bool(files.parts(OUTPUT)))
        parts, makes_prg = files.parts(main), self.platform.makes_prg
        is_linked = makes_prg or self.has_flags or not config.is_default
        return replace(
            program,
            blocks=_blocks(parts, makes_prg or "LOADADDR" in config.segments),
            linked=files.data(main) if is_linked else None,
            overlap=first_overlap(parts),
            linked_apart=others,
        )

    def _other_files(self, files: OutputFiles) -> list[SavedFile]:
        saved: dict[str, SavedFile] = {}
        for area in self.config.areas.values():
            if area.file not in (OUTPUT, "", *saved):
                saved[area.file] = SavedFile(area.file, files.data(area.file), 0, 0, area.origin)
        return list(saved.values())

    def _main_file(self, others: Sequence[SavedFile], has_output: bool) -> str:
        """The file that a machine loads: %O, unless all the bytes go to one other file."""
        filled = [file for file in others if file.data]
        if len(filled) == 1 and not has_output:
            return filled[0].name
        for file in filled:
            self.origin = file.origin
            self.warn(
                f"'{file.name}' is a file of its own, which `kit build` writes and no run loads"
            )
        return OUTPUT


def _blocks(parts: Sequence[tuple[int, bytes]], may_be_prg: bool) -> list[tuple[int, bytes]]:
    """Where banks share addresses, memory holds the first of them."""
    filled = [(address, data) for address, data in parts if data]
    if may_be_prg and _starts_with_load_address(filled):
        filled = _without_start(filled, 2)
    return MemoryImage.loaded_with(reversed(filled)).blocks()


def _starts_with_load_address(parts: Sequence[tuple[int, bytes]]) -> bool:
    word, rest = b"".join(data[:2] for _, data in parts[:2])[:2], _without_start(parts, 2)
    return bool(rest) and int.from_bytes(word, "little") == rest[0][0]


def _without_start(parts: Sequence[tuple[int, bytes]], length: int) -> list[tuple[int, bytes]]:
    rest = []
    for address, data in parts:
        if len(data) > length:
            rest.append((address + length, data[length:]))
        length = max(0, length - len(data))
    return rest
