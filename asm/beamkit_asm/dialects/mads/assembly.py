"""What one pass makes: its symbols, its bytes, and the blocks that are open."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from beamkit_asm.core.assembler import Assembler
from beamkit_asm.core.conditions import Conditions
from beamkit_asm.core.job import Job
from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.core.unit import Fragment
from beamkit_asm.diagnostics import Severity, StatementError
from beamkit_asm.dialects.mads.output import NO_ORIGIN, Output
from beamkit_asm.dialects.mads.relocation import Module
from beamkit_asm.dialects.mads.skips import Skips
from beamkit_asm.dialects.mads.switches import Switches
from beamkit_asm.dialects.mads.symbols import Symbol, Symbols, is_temporary
from beamkit_asm.isa import Opcode
from beamkit_asm.limits import MAX_ERRORS
from beamkit_asm.location import NO_BANK
from beamkit_asm.piece import Piece
from beamkit_asm.program import SavedFile
from beamkit_asm.source import Origin, new_tuple

FIRST_ZERO_PAGE_VARIABLE = 0x80


@dataclass
class Block:
    """Something that a later line must close, such as a .proc or an #if."""

    keyword: str
    origin: Origin | None
    close: Callable[[], None]
    absorb: Callable[[str], None] | None = None  # takes lines that are not statements
    turn: Callable[[], None] | None = None  # at #else
    # What lays out each .var that waits for the block's end, and where that was declared.
    variables: list[tuple[Origin | None, Callable[[], None]]] = field(default_factory=list)


class Segment(NamedTuple):
    room: range  # what is left of it
    bank: int = 0


class Loaded(NamedTuple):
    """What `mva` and its kin have left in the registers, for `opt r+`."""

    values: Mapping[str, int]
    is_trusted: bool = False  # the last instruction was such a move, and no label has come since


NOTHING_LOADED = Loaded({})


class Assembly(Assembler):
    def __init__(
        self, job: Job, switches: Switches, earlier: dict[str, Symbol], is_partial: bool
    ) -> None:
        super().__init__(job)
        self.switches = switches
        self.is_partial = is_partial  # no earlier pass has seen all of the source
        self.lacks_include = False  # and so stops there, but what is above it may yet settle
        self.symbols = Symbols(earlier, switches.minds_case)
        self.defines = {self.symbols.fold(name): name for name in job.defines}
        self.conditions = Conditions(self)
        self.output = Output(switches.fill, self.warn)
        self.module = Module()
        self.skips = Skips(self.place)
        self.fragments.append(Fragment())
        self.pieces = self.fragments[0].pieces
        self.saved: list[SavedFile] = []
        self.blocks = [Block("", None, lambda: None)]
        self.segments: dict[str, Segment] = {}
        self.segment = ""
        self.options: set[str] = set()  # the letters of those that are on
        self.register_sizes: dict[str, int] = {}  # by .longa and .longi
        self.loaded = NOTHING_LOADED
        self.zero_page = FIRST_ZERO_PAGE_VARIABLE
        self.relocations: list[int] = []  # the displacement round each block with its own address
        self.is_dropped = False  # this is a procedure that nothing uses, under -x
        self.start: int | None = None
        self.line_has_guess = False  # some value of this statement's is not known
        self._anonymous = self._marks = 0

    # Definitions

    def add_symbol(self, path: str, symbol: Symbol) -> None:
        module = self.module
        if module.format and not symbol.target:
            # After `blk reloc`, MADS takes even a constant for an address in the block.
            is_moved = module.block or (symbol.is_address and not is_temporary(path))
            symbol.target = module.target if is_moved else None
        if self.loaded.is_trusted:
            self.loaded = Loaded(self.loaded.values)
        self.symbols.define(path, symbol)
        if self.wants_index and symbol.name:
            self.mention(self.symbols.fold(path), path, path.rpartition(".")[2], 0, symbol.kind)

    def symbol_of(self, key: Hashable) -> Symbol | None:
        return self.symbols.current.get(str(key))

    def note_definition(self, name: str) -> None:
        if self.defines and (define := self.defines.get(self.symbols.fold(name))):
            self.note_replaced(define)

    def define(self, path: str, value: int, meaning: object = None) -> None:
        self.add_symbol(path, Symbol("constant", value, self.origin, name=path, meaning=meaning))

    def define_address(self, path: str, address: int, meaning: object = None) -> None:
        flags = is_temporary(path), False, True
        self.add_symbol(path, Symbol("constant", address, self.origin, None, path, *flags, meaning))
        self.record_displacement(path)

    def define_label(self, path: str, meaning: object = None, *, again: bool = False) -> None:
        output, position = self.output, (self.fragments[0], len(self.pieces))
        if output.address > SIZE:
            self.define_address(path, output.address, meaning)
            return
        flags = again or is_temporary(path), not output.has_origin, True
        self.add_symbol(
            path, Symbol("label", output.address, self.origin, position, path, *flags, meaning)
        )
        self.record_displacement(path)
        self.emit(b"")

    def label(self, name: str) -> None:
        if name == "@":
            path = self.symbols.path(f"{self._anonymous}@")
            self.add_symbol(
                path, Symbol("constant", self.output.address, self.origin, is_address=True)
            )
            self._anonymous += 1
        elif name:
            self.note_definition(name)
            try:
                self.define_label(self.symbols.path(name))
            except StatementError as error:  # The rest of its statement can still be assembled.
                self.report(error)

    @contextmanager
    def labelled(self, name: str) -> Iterator[None]:
        """MADS sees the label of an instruction or of `dta` only after it has assembled that.

        That matters to `opt ?+`, where a label begins a scope, and to `opt r+`.
        """
        symbols, outer, loaded = self.symbols, self.symbols.scope, self.loaded
        self.label(name)
        if name in ("", "@") or self.options.isdisjoint("?r"):
            yield
            return
        inner, self.loaded = symbols.scope, loaded
        symbols.enter(local=outer.local)
        try:
            yield
        finally:
            symbols.enter(local=inner.local)
            self.loaded = Loaded(self.loaded.values)

    def record(self, path: str, fact: str, value: int) -> None:
        key = f"{self.symbols.fold(path)} {fact}"
        self.symbols.current[key] = Symbol("constant", value, self.origin)

    def record_displacement(self, path: str) -> None:
        """For .adr. Most symbols have none, and go without the record."""
        symbols = self.symbols
        if self.displacement or f"{symbols.fold(path)} displacement" in symbols.earlier:
            self.record(path, "displacement", self.displacement)

    @property
    def displacement(self) -> int:
        """As MADS sees it, which is from the innermost block alone."""
        return self.output.displacement - sum(self.relocations[-1:])

    def new_mark(self) -> str:
        """A hidden label, for a branch that the source does not spell out."""
        self._marks += 1
        return f"#{self._marks}"

    def place(self, mark: str) -> None:
        symbol = Symbol("constant", self.output.address, self.origin, target=self.module.target)
        self.symbols.current[mark] = symbol

    # Bytes

    def emit(self, data: bytes, opcode: Opcode | None = None, operand: int = 0) -> None:
        output = self.output
        address = output.address
        if address + len(data) > SIZE:
            if address <= SIZE:
                self.warn("this runs past $FFFF, the end of memory")
        elif output.has_origin and (output.writes or not data):
            piece = address, data, self.origin, opcode, operand, NO_BANK
            self.pieces.append(new_tuple(Piece, piece))
        if data:
            self.budget.make(output.gap + len(data))
            output.put(data)

    def require_origin(self) -> None:
        if self.output.headers and not self.output.has_origin:
            self.output.move(0)  # Once is enough to say so.
            self.note("error", NO_ORIGIN)

    def cross_boundary(self) -> None:
        if self.output.has_origin:
            self.skips.cross(self.output.address)

    def note(self, severity: Severity, message: str, column: int = 0) -> None:
        """The errors of a pass that is not the last must not stop the build, however many.

        One that has not seen every name is the last only if cut short, and blames no guess.
        """
        limit = MAX_ERRORS - 1 if severity == "error" else MAX_ERRORS // 2
        if len(self.diagnostics) < limit and not (self.is_partial and self.line_has_guess):
            super().note(severity, message, column)
        self.has_error |= severity == "error"

    def close_block(self) -> None:
        block = self.blocks.pop()
        try:
            self.lay_out_variables(block)
        finally:
            block.close()

    def lay_out_variables(self, block: Block) -> None:
        origin = self.origin
        while block.variables:
            self.origin, lay_out = block.variables.pop(0)
            lay_out()
        self.origin = origin

    def end_file(self) -> None:
        """Even an included one ends with the variables that wait for the innermost block."""
        with self.at(self.origin):
            self.cross_boundary()
            if self.skips.waiting:
                self.skips.waiting.clear()
                self.note("error", "a skip must be followed by an instruction or data")
            self.lay_out_variables(self.blocks[-1])

    def move(self, address: int, load: int | None = None) -> None:
        output, displacement = self.output, self.output.displacement
        if self.module.format:
            raise StatementError("a relocatable block cannot be given an address")
        if self.displacement < 0 and (self.symbols.scope.local or self.symbols.scope.procedure):
            raise StatementError("a block that runs above where it is loaded cannot have a gap")
        output.move(address, load)
        if self.relocations and load is None:
            output.displacement = displacement
