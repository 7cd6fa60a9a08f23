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
from beamkit_asm.dialects.mads.flags import Settings
from beamkit_asm.dialects.mads.output import NO_GAP, NO_ORIGIN, Output
from beamkit_asm.dialects.mads.relocation import Module
from beamkit_asm.dialects.mads.skips import Skips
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
    take_line: Callable[[str], None] | None = None  # takes the lines of a .struct, .enum or .array
    at_else: Callable[[], None] | None = None  # for an #if that has had no #else
    # Each .var that goes at the block's end: where it is declared, and what lays it out.
    variables: list[tuple[Origin | None, Callable[[], None]]] = field(default_factory=list)


class Segment(NamedTuple):
    room: range  # what is left of it
    bank: int = 0


class KnownRegisters(NamedTuple):
    """What `mva` and the like have left in the registers, for `opt r+`."""

    values: Mapping[str, int]
    is_trusted: bool = False  # the last instruction was such a move, and no label has come since


NOTHING_KNOWN = KnownRegisters({})


class Assembly(Assembler):
    def __init__(
        self, job: Job, settings: Settings, earlier: dict[str, Symbol], is_partial: bool
    ) -> None:
        super().__init__(job)
        self.settings = settings
        self.is_partial = is_partial  # no earlier pass has seen all of the source
        self.lacks_include = False  # it stopped at a missing file, which a later pass may skip
        self.symbols = Symbols(earlier, settings.is_case_sensitive)
        self.defines = {self.symbols.fold(name): name for name in job.defines}
        self.conditions = Conditions(self)
        self.output = Output(settings.fill, self.warn)
        self.module = Module()
        self.skips = Skips(self.place_mark)
        self.fragments.append(Fragment())
        self.pieces = self.fragments[0].pieces
        self.saved: list[SavedFile] = []
        self.blocks = [Block("", None, lambda: None)]
        self.segments: dict[str, Segment] = {}
        self.segment = ""
        self.options: set[str] = set()  # the letters that `opt` has turned on
        self.register_sizes: dict[str, int] = {}  # by .longa and .longi
        self.registers = NOTHING_KNOWN
        self.zero_page = FIRST_ZERO_PAGE_VARIABLE
        self.relocations: list[int] = []  # the displacement outside each open `.proc name, address`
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
        if self.registers.is_trusted:
            self.registers = KnownRegisters(self.registers.values)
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
        symbol = Symbol("constant", address, self.origin, name=path, meaning=meaning)
        symbol.is_address, symbol.is_variable = True, is_temporary(path)
        self.add_symbol(path, symbol)
        self.record_displacement(path)

    def define_label(self, path: str, meaning: object = None, *, again: bool = False) -> None:
        output, position = self.output, (self.fragments[0], len(self.pieces))
        if output.address > SIZE:
            self.define_address(path, output.address, meaning)
            return
        symbol = Symbol("label", output.address, self.origin, position, name=path, meaning=meaning)
        symbol.is_variable = again or is_temporary(path)
        symbol.is_address, symbol.is_guess = True, not output.has_origin
        self.add_symbol(path, symbol)
        self.record_displacement(path)
        self.emit(b"")

    def define_anonymous(self, address: int) -> Symbol:
        symbol = Symbol("constant", address, self.origin, is_address=True)
        self.add_symbol(self.symbols.path(f"{self._anonymous}@"), symbol)
        self._anonymous += 1
        return symbol

    def mark_position(self, label: Symbol) -> None:
        if self.output.has_origin and self.output.address <= SIZE:
            label.position = self.fragments[0], len(self.pieces)
            self.emit(b"")

    def label(self, name: str) -> None:
        if name == "@":
            self.define_anonymous(self.output.address)
        elif name:
            self.note_definition(name)
            try:
                self.define_label(self.symbols.path(name))
            except StatementError as error:  # The rest of its statement can still be assembled.
                self.report(error)

    @contextmanager
    def labelled(self, name: str) -> Iterator[None]:
        """Define the label of an instruction or of `dta`, whose bytes are made within.

        MADS sees that label only afterwards. This matters under `opt ?+`, where a label begins a
        scope, and under `opt r+`.
        """
        symbols, outer, registers = self.symbols, self.symbols.scope, self.registers
        self.label(name)
        if name in ("", "@") or self.options.isdisjoint("?r"):
            yield
            return
        inner, self.registers = symbols.scope, registers
        symbols.enter(local=outer.local)
        try:
            yield
        finally:
            symbols.enter(local=inner.local)
            self.registers = KnownRegisters(self.registers.values)

    def set_fact(self, path: str, fact: str, value: int) -> None:
        """Store a fact about a symbol, such as its length, for `Symbols.fact`."""
        key = f"{self.symbols.fold(path)} {fact}"
        self.symbols.current[key] = Symbol("constant", value, self.origin)

    def record_displacement(self, path: str) -> None:
        """Store what .adr needs. Most symbols run where they are loaded, and need nothing."""
        symbols = self.symbols
        if self.displacement or f"{symbols.fold(path)} displacement" in symbols.earlier:
            self.set_fact(path, "displacement", self.displacement)

    @property
    def displacement(self) -> int:
        """From the run address to the load address. MADS counts only the innermost block."""
        return self.output.displacement - sum(self.relocations[-1:])

    def new_mark(self) -> str:
        """A mark is a hidden label, for a branch that the source does not spell out."""
        self._marks += 1
        return f"#{self._marks}"

    def place_mark(self, mark: str) -> None:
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
        """Note that a statement starts here. See `skips.py`."""
        if self.output.has_origin:
            self.skips.cross(self.output.address)

    def note(self, severity: Severity, message: str, column: int = 0) -> None:
        """Stay under the limit on errors, since a later pass may not have these.

        A pass that has not seen all of the source does not report what a guessed value may have
        caused.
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
        """MADS lays out the innermost block's variables at the end of any file, even an include."""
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
            raise StatementError(NO_GAP)
        output.move(address, load)
        if self.relocations and load is None:
            output.displacement = displacement
