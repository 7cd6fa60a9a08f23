"""Which of a program's names are variables, and what a watch shows."""

import re
from functools import cached_property

from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.isa.flow import Flow
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from kit.debugger import expressions
from kit.debugger.terms import Moment, Place
from kit.debugger.triggers import number_text
from kit.machine.machine import Machine

NEARBY_LINES = 8
MOST_BYTES_SHOWN = 64
LONGEST_VARIABLE = 4  # bytes. A variable may be used only with an offset, as in `score+3`.
_WORD = re.compile(r"[A-Za-z_]\w*%?")


class Variables:
    """`score = &70` looks like any constant, so it is a variable only if used as an address."""

    def __init__(self, program: Program) -> None:
        self.program = program

    def __contains__(self, name: str) -> bool:
        program = self.program
        value, position = program.symbols.get(name), program.positions.get(name)
        if not isinstance(value, int) or any(value in each for each in program.memory_map.chips):
            return False
        if position is not None:
            following = (each for each in program.pieces[position : position + 8] if each.data)
            piece = next(following, None)
            return not (piece and piece.opcode and piece.address == value)
        users = (self._users.get(value + offset, ()) for offset in range(LONGEST_VARIABLE))
        return any(name in _WORD.findall(user.text) for each in users for user in each)

    def near(self, source: Origin) -> list[str]:
        """The variables that the lines around a line mention."""
        first = max(source.line - 1 - NEARBY_LINES, 0)
        lines = source.source.lines[first : source.line + NEARBY_LINES]
        words = (word for line in lines for word in _WORD.findall(re.split(r"[;\\]", line)[0]))
        return [word for word in dict.fromkeys(words) if word in self]

    @cached_property
    def _users(self) -> dict[int, list[Origin]]:
        found: dict[int, list[Origin]] = {}
        for piece in self.program.pieces:
            if (address := _address_used_by(piece)) is not None:
                found.setdefault(address, []).append(piece.origin)
        return found


def shown(text: str, machine: Machine, variables: Variables) -> str:
    """A watch's text: a variable's or a register's content, a range's bytes, or a number."""
    first, last = expressions.ends(text, machine)
    if last:
        data = expressions.place(text, machine).read(machine)
        return data[:MOST_BYTES_SHOWN].hex(" ").upper() + " ..." * (len(data) > MOST_BYTES_SHOWN)
    value = first.at(Moment(machine))
    if not (first.label and (first.label in variables or _is_register(first.label, machine))):
        return number_text(value)
    byte = Place.of(value, 1, first.label).read(machine)[0]
    return f"{number_text(byte)} at ${value:04X}"


def _is_register(name: str, machine: Machine) -> bool:
    value = machine.program.symbols.get(name)
    return name.upper() in machine.model.registers or value in machine.model.registers.values()


def _address_used_by(piece: Piece) -> int | None:
    opcode = piece.opcode
    if isinstance(opcode, sm83.Opcode) and opcode.flow is Flow.NEXT:
        if opcode.immediate == "high":
            return piece.operand | 0xFF00
        return piece.operand if opcode.immediate == "n16" and piece.operand >= 0x8000 else None
    if isinstance(opcode, mos6502.Opcode) and opcode.flow in (Flow.NEXT, Flow.JUMP_INDIRECT):
        return piece.operand if opcode.mode > mos6502.Mode.IMMEDIATE else None
    return None
