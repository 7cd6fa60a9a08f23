"""What ld65 does: joins the files by a configuration, and makes the output files."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from beamkit_asm.core import link, symbols
from beamkit_asm.core.job import Job
from beamkit_asm.core.memory_image import SIZE, MemoryImage, first_overlap
from beamkit_asm.core.reporter import SilentError
from beamkit_asm.core.unit import Fragment, ObjectUnit
from beamkit_asm.dialects.ca65.config import OUTPUT, Config, Reader
from beamkit_asm.dialects.ca65.expander import run_source
from beamkit_asm.dialects.ca65.layouts import platform_of
from beamkit_asm.dialects.ca65.module import SegmentLinker
from beamkit_asm.dialects.ca65.output import Layout
from beamkit_asm.dialects.ca65.packages import MODULES
from beamkit_asm.dialects.ca65.placement import Placer, Span
from beamkit_asm.dialects.ca65.state import State
from beamkit_asm.program import Program, SavedFile
from beamkit_asm.source import SourceFile


class Linker(SegmentLinker):
    def __init__(self, job: Job, units: Sequence[ObjectUnit[Layout]]) -> None:
        super().__init__(job, units)
        self.platform = platform_of(job.target.machine)
        self.config = Config()
        self.spans: list[Span] = []

    def key_of(self, name: str, symbol: symbols.Symbol) -> Hashable:
        return symbol

    def preferred_names(self) -> link.Named[Layout]:
        return {}

    def place(self) -> None:
        self.imports += [each for module in self.modules for each in module.unit.layout.imports]
        self.config = self._configuration()
        self._add_headers()
        self.spans = Placer(self, self.config).place()
        for module in self.modules:
            for fragment, (section, offset, fixed) in module.unit.layout.positions.items():
                if section in module.addresses:
                    address = module.addresses[section] + offset if fixed is None else fixed
                    module.addresses[fragment] = address
                    if section in module.banks:
                        module.banks[fragment] = module.banks[section]
        self._check_imports()

    def _configuration(self) -> Config:
        if self.job.target.link_config is None:
            return self.platform.layout(self, self.platform)
        faults, source = self.faults, self.job.read_code(self.job.target.link_config)
        config = Reader(self, source, self.platform.start).read()
        if self.faults != faults:
            raise SilentError("to link by a faulty configuration would only add false errors")
        return config

    def _add_headers(self) -> None:
        """They stand in for the modules that ld65 would take from the machine's library."""
        for name, text in MODULES.items():
            if name not in self.exports and any(each == name for each, _ in self.imports):
                state = State(self.job, self.platform.charmap)
                unit = run_source(state, SourceFile("<program header>", text.splitlines()))
                self.modules.append(self.new_module(replace(unit, symbols={}, sources=())))
                self.add_exports(self.modules[-1])

    def _check_imports(self) -> None:
        for name, origin in self.imports:
            if name not in self.exports:
                hint = self.suggest(name, self.exports)
                tables = (module.unit.symbols for module in self.modules)
                if defined := next((each[name] for each in tables if name in each), None):
                    hint = f"; it is defined at {defined.origin}"
                self.fail(origin, f"'{name}' is imported, but no file exports it{hint}")

    def fill(
        self, module: link.Module[Layout], fragment: Fragment, last: link.Filled | None
    ) -> link.Filled:
        """The program has no bytes for what is only reserved, and no pieces past $FFFF."""
        segment = module.unit.layout.positions[fragment].section.segment
        is_written = self.config.segments[segment].is_written
        if is_written and module.addresses[fragment] + fragment.size < SIZE:
            return super().fill(module, fragment, last)
        _, pieces, data = super().fill(module, fragment, None)
        if not is_written:
            for self.origin in (piece.origin for piece in pieces if any(piece.data)):
                self.warn(f"segment '{segment}' only reserves space: this is lost")
            pieces = [piece._replace(data=b"", opcode=None, operand=0) for piece in pieces]
        return link.Filled(None, [piece for piece in pieces if piece.address < SIZE], data)

    def finish(self, program: Program) -> Program:
        contents = [(span, self._contents(span)) for span in self.spans]
        apart = self._files_apart(contents)
        main = self._main_file(apart)
        parts = [(span.address, data) for span, data in contents if span.file == main]
        makes_prg, config = self.platform.makes_prg, self.config
        is_linked = makes_prg or not config.is_default
        return replace(
            program,
            blocks=_blocks(parts, makes_prg or "LOADADDR" in config.segments),
            linked=b"".join(data for _, data in parts) if is_linked else None,
            overlap=first_overlap(parts),
            linked_apart=apart,
        )

    def _contents(self, span: Span) -> bytes:
        if span.section is None:
            return bytes((span.fill,)) * span.length
        module = self.module_of[span.section]
        fragments = module.unit.layout.fragments_of.get(span.section, ())
        return b"".join(module.filled[each].data for each in fragments if each in module.filled)

    def _files_apart(self, contents: Sequence[tuple[Span, bytes]]) -> list[SavedFile]:
        files: dict[str, SavedFile] = {}
        for area in self.config.areas.values():
            if area.file not in (OUTPUT, "", *files):
                data = b"".join(data for span, data in contents if span.file == area.file)
                files[area.file] = SavedFile(area.file, data, 0, 0, area.origin)
        return list(files.values())

    def _main_file(self, apart: Sequence[SavedFile]) -> str:
        """The one that a machine loads: %O, unless all the bytes go to one other."""
        filled = [file for file in apart if file.data]
        if len(filled) == 1 and not any(span.length for span in self.spans if span.file == OUTPUT):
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
