"""What MADS calls macro commands: mva, adw, inw and others that stand for several instructions."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from beamkit_asm.core.expressions import Apply, Constant, Expression
from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.mads import instructions, opcodes
from beamkit_asm.dialects.mads.assembly import Step
from beamkit_asm.dialects.mads.instructions import OPPOSITE, assemble, skipped_if
from beamkit_asm.dialects.mads.lines import fields, indent
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Operand, combine
from beamkit_asm.isa.mos6502 import Mode

_SIZES = {"B": "z", "Z": "z", "W": "a", "A": "a", "Q": "a"}
_INDEXED_DIRECTLY = (Mode.IMMEDIATE, Mode.ABSOLUTE, Mode.ABSOLUTE_X, Mode.ABSOLUTE_Y)


class Command(NamedTuple):
    run: Callable[..., None]
    operands: tuple[int, ...]  # how many it may have


class Arithmetic(NamedTuple):
    prepare: str
    operation: str
    no_carry: str  # the condition on which the high byte stays as it is
    carry: str


ADDITION = Arithmetic("CLC", "ADC", "CC", "INC")
SUBTRACTION = Arithmetic("SEC", "SBC", "CS", "DEC")


def byte_of(state: State, operand: Operand, index: int, size: int) -> Operand:
    """The operand for one byte of a larger value. A pointer relies on Y having moved on."""
    if size == 1 or operand.mode is Mode.INDIRECT_Y:
        return operand
    column = operand.value.column
    is_plain = not (operand.step or operand.is_selected or operand.label)
    if operand.mode not in _INDEXED_DIRECTLY or not is_plain:
        raise StatementError("this operand is not supported for more than one byte", column)
    if operand.mode is Mode.IMMEDIATE:
        value = state.fit(state.evaluate(operand.value), size, column)
        return operand._replace(value=Constant(value >> 8 * index & 0xFF, column))
    return operand._replace(value=combine("+", operand.value, Constant(index, column)))


def _high_byte(state: State, operand: Operand, has_y_moved: bool) -> Operand:
    return byte_of(state, operand, 0 if has_y_moved and operand.mode is Mode.ABSOLUTE_Y else 1, 2)


def _refuse_pointers(*operands: Operand, only_stepping: bool = False) -> None:
    for operand in operands:
        if operand.mode is Mode.INDIRECT_Y and (operand.step or not only_stepping):
            raise StatementError("this pointer operand is not supported here", operand.value.column)


def move_byte(register: str, state: State, source: Operand, target: Operand) -> None:
    assemble(state, f"LD{register}", source)
    assemble(state, f"ST{register}", target)


def move_word(register: str, state: State, source: Operand, target: Operand) -> None:
    _refuse_pointers(source, only_stepping=True)
    if source.mode is not Mode.IMMEDIATE or target.step == "DEY":
        _refuse_pointers(target, only_stepping=True)
    has_pointer = Mode.INDIRECT_Y in (source.mode, target.mode)
    low, high = byte_of(state, source, 0, 2), _high_byte(state, source, has_pointer)
    # MADS loads two equal bytes only once, unless they are of an address.
    is_number = source.mode is Mode.IMMEDIATE and not state.used_address
    loads_once = is_number and state.evaluate(low.value) == state.evaluate(high.value)
    move_byte(register, state, low, byte_of(state, target, 0, 2))
    if has_pointer and not target.step:
        assemble(state, "INY")
    if not loads_once:
        assemble(state, f"LD{register}", high)
    assemble(state, f"ST{register}", _high_byte(state, target, has_pointer))


def _add(arithmetic: Arithmetic, state: State, operand: Operand) -> None:
    assemble(state, arithmetic.prepare)
    assemble(state, arithmetic.operation, operand)


def _add_bytes(
    arithmetic: Arithmetic, state: State, left: Operand, right: Operand, sum_: Operand | None = None
) -> None:
    assemble(state, "LDA", left)
    _add(arithmetic, state, right)
    assemble(state, "STA", sum_ or left)


def _add_words(
    arithmetic: Arithmetic, state: State, left: Operand, right: Operand, sum_: Operand | None = None
) -> None:
    operands = left, right, sum_ or left
    _refuse_pointers(*operands, only_stepping=True)
    has_pointer = Mode.INDIRECT_Y in (left.mode, right.mode)
    if not has_pointer:
        _refuse_pointers(*operands)

    steps = [*zip(("LDA", arithmetic.operation, "STA"), operands, strict=True)]
    assemble(state, arithmetic.prepare)
    for mnemonic, operand in steps:
        assemble(state, mnemonic, byte_of(state, operand, 0, 2))
    if has_pointer:
        assemble(state, "INY")
    elif not sum_ and right.mode is Mode.IMMEDIATE and _is_one_byte(state, right):
        state.refuse_in_chained_macro("adding a byte to a word", left.value.column)
        with skipped_if(state, arithmetic.no_carry):
            assemble(state, arithmetic.carry, byte_of(state, left, 1, 2))
        return
    for mnemonic, operand in steps:
        assemble(state, mnemonic, _high_byte(state, operand, has_pointer))


def _is_one_byte(state: State, operand: Operand) -> bool:
    value = state.evaluate(operand.value)
    if value <= -256:
        message = "MADS would drop the high byte of this; swap adw and sbw, to make it positive"
        raise StatementError(message, operand.value.column)
    return value < 256


def _increment(size: int, state: State, operand: Operand) -> None:
    with ExitStack() as branches:
        for index in range(size):
            if index:
                branches.enter_context(skipped_if(state, "NE"))
            assemble(state, "INC", byte_of(state, operand, index, size))


def _decrement(size: int, state: State, operand: Operand, index: int = 0) -> None:
    byte = byte_of(state, operand, index, size)
    if index < size - 1:
        assemble(state, "LDA", byte)
        with skipped_if(state, "NE"):
            _decrement(size, state, operand, index + 1)
    assemble(state, "DEC", byte)


def compare(
    size: int, state: State, left: Operand, right: Operand, *, is_equality: bool = False
) -> None:
    """From the high byte down, until two differ. For equality, loading a byte tests it for 0."""
    for operand in (left, right):
        if operand.step or (size > 1 and operand.mode is Mode.INDIRECT_Y):
            raise StatementError("comparing this operand is not supported", operand.value.column)
        if size == 4 and operand.mode is Mode.IMMEDIATE and _has_operator(operand.value):
            message = "MADS shifts only the last term of this for its top byte; put it all in [ ]"
            raise StatementError(message, operand.value.column)
    state.evaluate(right.value)
    omits_zeros = is_equality and right.mode is Mode.IMMEDIATE and not state.used_address
    with ExitStack() as branches:
        for index in reversed(range(size)):
            if left.mode is not Mode.ACCUMULATOR or size > 1:
                assemble(state, "LDA", byte_of(state, left, index, size))
            byte = byte_of(state, right, index, size)
            if not omits_zeros or state.evaluate(byte.value):
                assemble(state, "CMP", byte)
            if index:
                branches.enter_context(skipped_if(state, "NE"))


def _has_operator(value: Expression) -> bool:
    return isinstance(value, Apply) and len(value.operands) == 2


def _sequence(mnemonics: str, state: State) -> None:
    for mnemonic in mnemonics.split():
        assemble(state, mnemonic)


def _jump(condition: str, state: State, target: Operand) -> None:
    instructions.jump(state, condition, target)


_WIDTHS = {"W": 2, "L": 3, "D": 4}
COMMANDS = {
    **{f"MV{each}": Command(partial(move_byte, each), (2,)) for each in "AXY"},
    **{f"MW{each}": Command(partial(move_word, each), (2,)) for each in "AXY"},
    **{f"J{each}": Command(partial(_jump, each), (1,)) for each in OPPOSITE},
    **{f"IN{each}": Command(partial(_increment, size), (1,)) for each, size in _WIDTHS.items()},
    **{f"DE{each}": Command(partial(_decrement, size), (1,)) for each, size in _WIDTHS.items()},
    **{f"CP{each}": Command(partial(compare, size), (2,)) for each, size in _WIDTHS.items()},
    "CPB": Command(partial(compare, 1), (2,)),
    "ADD": Command(partial(_add, ADDITION), (1,)),
    "SUB": Command(partial(_add, SUBTRACTION), (1,)),
    "ADB": Command(partial(_add_bytes, ADDITION), (2, 3)),
    "SBB": Command(partial(_add_bytes, SUBTRACTION), (2, 3)),
    "ADW": Command(partial(_add_words, ADDITION), (2, 3)),
    "SBW": Command(partial(_add_words, SUBTRACTION), (2, 3)),
    "PHR": Command(partial(_sequence, "PHA TXA PHA TYA PHA"), (0,)),
    "PLR": Command(partial(_sequence, "PLA TAY PLA TAX PLA"), (0,)),
}
_BRANCHES = {
    **{f"S{each}": instructions.skip for each in OPPOSITE},
    **{f"R{each}": instructions.repeat for each in OPPOSITE},
}
NAMES = opcodes.MNEMONICS | COMMANDS.keys() | _BRANCHES.keys()


def is_command(word: str) -> bool:
    name, dot, suffix = word.upper().partition(".")
    return name in NAMES and (not dot or suffix in _SIZES)


def run(state: State, words: Sequence[str], rest: str, column: int) -> None:
    """Instructions joined by colons share one operand, which some of them may have no use for."""
    used = False
    for word in words:
        with Step(state):
            used |= _run_one(state, word.upper(), rest, column)
    if rest and not used:
        raise StatementError(f"{':'.join(words)} takes no operand", indent(rest))


def _run_one(state: State, word: str, rest: str, column: int) -> bool:
    """Whether it used the operand."""
    name, _, suffix = word.partition(".")
    if suffix and (name not in opcodes.MNEMONICS or not rest):
        raise StatementError(f"{name} cannot be given a size", column)
    if name in _BRANCHES:
        _BRANCHES[name](state, name[1:], column)
        return False
    if command := COMMANDS.get(name):
        operands = _operands(state, name, command, rest, column)
        command.run(state, *operands)
        return bool(operands)
    operand = state.parse.operand(rest) if rest and opcodes.takes_operand(name) else None
    if operand and suffix:
        operand = operand._replace(size=operand.size or _SIZES[suffix])
    assemble(state, name, operand, column)
    return operand is not None


def _operands(state: State, name: str, command: Command, rest: str, column: int) -> list[Operand]:
    if command.operands == (0,):
        return []
    texts = (rest,) if rest and command.operands == (1,) else fields(rest, " \t")
    if len(texts) not in command.operands:
        wanted = " or ".join(count(each, "operand") for each in command.operands)
        hint = ", with spaces only between them" if command.operands != (1,) else ""
        raise StatementError(f"{name} takes {wanted}{hint}", column)
    return [state.parse.operand(text) for text in texts]
