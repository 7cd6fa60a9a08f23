"""What a person, the live page or an editor asks of a machine that is being debugged."""

from typing import Unpack

from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin
from beamkit_emu.model.memory import ChipRegisters
from beamkit_emu.state import Bytes
from kit.debugger import call_stack, disassembly, expressions, picture, terms, variables
from kit.debugger.call_stack import Frame
from kit.debugger.disassembly import Instruction
from kit.debugger.mover import Mover
from kit.debugger.terms import Moment
from kit.debugger.variables import Variables
from kit.debugger.views.viewer import Pixel, Viewer
from kit.errors import UsageError
from kit.machine.machine import Machine
from kit.project.settings import FileName, Options
from kit.scenes.playing import boot


def debug(*targets: FileName, **options: Unpack[Options]) -> "Debugger":
    """Boot a TARGET, and stop before its first instruction, or at the end of its scene."""
    return Debugger(boot(*targets, **options))


class Debugger(Mover):
    """Steps a machine forwards and back. You may give `machine` keys and pokes between moves."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.watched: list[str] = []
        self._variables: dict[str | None, Variables] = {}

    def __repr__(self) -> str:
        return f"<Debugger at {self.source or self.instruction}: {self.machine!r}>"

    @property
    def source(self) -> Origin | None:
        """The line that the CPU is at. None in the operating system, or in code with no source."""
        return self.focus.source_at(self.focus.cpu.pc)

    @property
    def instruction(self) -> str:
        return disassembly.text_at(self.focus, self.focus.identify(self.focus.cpu.pc))

    @property
    def call_stack(self) -> list[Frame]:
        """The routines, macros and interrupts that are open, with the innermost first."""
        with self.moving():
            return call_stack.frames(self._history_of(self.processor))

    def disassemble(
        self, start: str | int = "cpu.pc", count: int = 16, before: int = 0
    ) -> list[Instruction]:
        place = expressions.place(start, self.focus)
        owner, address = place.owner(self.focus), place.addresses.start
        location = place.locate(self.focus)
        if location is None or location == owner.model.locate(address):
            location = owner.identify(address)
        return disassembly.around(owner, location, before, count)

    def evaluate(self, expression: str) -> int:
        return expressions.term(expression, self.focus).at(Moment(self.focus))

    def assign(self, target: str | int, value: str | int) -> None:
        """Change a register, a flag, `word(...)`, or the byte at an address or a variable."""
        term = expressions.term(target, self.focus)
        store = (terms.memory(term, 1) if term.is_fixed or term.label else term).store
        if not store:
            raise UsageError(
                f"'{target}' cannot be changed: it is not a register, a flag or a place in memory"
            )
        store(self.focus, self.evaluate(value) if isinstance(value, str) else value)

    def show(self, expression: str) -> str:
        """An expression's value, as text for a watch."""
        return variables.shown(expression, self.focus, self.variables)

    def watch(self, expression: str) -> None:
        self.show(expression)
        if expression not in self.watched:
            self.watched.append(expression)

    @property
    def watches(self) -> dict[str, str]:
        """Each of `watched` with its value, or with why it has none."""
        found = {}
        for each in self.watched:
            try:
                found[each] = self.show(each)
            except KitError as error:
                found[each] = str(error)
        return found

    @property
    def variables(self) -> Variables:
        known = self._variables.get(self.processor)
        if known is None or known.program is not self.focus.program:
            known = self._variables[self.processor] = Variables(self.focus.program)
        return known

    @property
    def chips(self) -> ChipRegisters:
        """What each chip's registers hold, by name, even where the CPU cannot read them."""
        return self.focus.model.chip_registers()

    @property
    def screen(self) -> Bytes:
        """The frame as far as the beam has drawn it, over the last one, which is dimmed."""
        return picture.partial_frame(self.machine)

    @property
    def views(self) -> Viewer:
        """What the video chips hold at this moment, by the name of each view."""
        with self.moving():
            return Viewer(self._history_of(self.machine.processors[0].processor), self._earlier)

    def pixel(self, x: int, y: int) -> Pixel:
        """What drew a pixel of `screen`, and from which bytes."""
        return self.views.pixel(x, y)
