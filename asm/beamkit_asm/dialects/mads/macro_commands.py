"""What MADS calls macro commands: mva, adw, inw and others that stand for several instructions.

Their operands stay as text, because MADS reaches a later byte by writing `+1` after one. So
`table,x+` steps X for the low byte alone, and the high byte of `table,x-` is at `table-1,x`.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.mads import instructions, instructions_65816, opcodes
from beamkit_asm.dialects.mads.assembly import KnownRegisters
from beamkit_asm.dialects.mads.instructions import OPPOSITE, assemble, skipped_if
from beamkit_asm.dialects.mads.lexer import after_sign, fields, indent
from beamkit_asm.dialects.mads.operators import high, low
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import SUFFIXES
from beamkit_asm.isa.mos6502 import Mode

_INY = 0xC8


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


def _run(state: State, mnemonic: str, text: str) -> None:
    assemble(state, mnemonic, state.parse.operand(text))


def _mode(state: State, text: str) -> Mode:
    return state.parse.operand(text).mode


def _is_number(text: str) -> bool:
    return text.lstrip()[0] == "#"


def _is_accumulator(text: str) -> bool:
    return text.strip() == "@"


def _selected(text: str, index: int) -> str:
    """The operand for one byte of `#value`. For the fourth, MADS shifts only the last term."""
    return f"{text}>>24" if index == 3 else text.replace("#", "<>^"[index], 1)


def _after(state: State, text: str, offset: int) -> str:
    """The operand for the byte that is `offset` further on."""
    operand = state.parse.operand(text)
    if operand.mode in (Mode.INDIRECT_X, Mode.INDIRECT_Y):
        if not offset:
            return text
        raise StatementError("a pointer cannot reach more than one byte here", indent(text))
    if operand.step.startswith("DE") and offset:
        state.warn("as in MADS, the high byte of this is taken to be below it", indent(text))
    return f"{text}+{offset}" if offset or operand.step else text


def _word_in(state: State, text: str) -> int:
    value = state.value_in(after_sign(text))
    state.fit(value, 2, indent(text))
    return value


def _load(state: State, register: str, source: str, known: KnownRegisters) -> KnownRegisters:
    """Under `opt r+`, a number that the register is known to hold is not loaded again."""
    operand = state.parse.operand(source)
    if "r" in state.options and not state.module.format and operand.mode is Mode.IMMEDIATE:
        value = low(operand.select(state.evaluate(operand.value)))
        if known.is_trusted and known.values.get(register) == value:
            if state.pieces and not state.pieces[-1].data:
                state.warn("as in MADS, opt r+ drops this load, though a label is on its line")
            return known
        known = known._replace(values={**known.values, register: value})
    assemble(state, f"LD{register}", operand)
    return known


def _move_byte(register: str, state: State, source: str, target: str) -> None:
    is_number = _is_number(source)
    known = _load(state, register, source, state.registers if is_number else KnownRegisters({}))
    _run(state, f"ST{register}", target)
    state.registers = KnownRegisters(known.values if is_number else {}, is_trusted=True)


def _move_word(register: str, state: State, source: str, target: str) -> None:
    if _is_number(source):
        _move_number(register, state, source, target)
        return
    modes = _mode(state, source), _mode(state, target)
    _move_byte(register, state, source, target)
    if modes[0] is Mode.INDIRECT_Y:
        assemble(state, "INY")
    elif modes[1] is Mode.INDIRECT_Y:
        _step_pointer(state, target)
    moved_on = (Mode.INDIRECT_Y, Mode.ABSOLUTE_Y) if Mode.INDIRECT_Y in modes else ()
    source, target = (
        text if mode in moved_on else _after(state, text, 1)
        for text, mode in zip((source, target), modes, strict=True)
    )
    _move_byte(register, state, source, target)


def _move_number(register: str, state: State, source: str, target: str) -> None:
    """MADS loads two equal bytes only once, unless they are of an address."""
    value = _word_in(state, source)
    loads_once = low(value) == high(value) and not state.used_address
    known = _load(state, register, _selected(source, 0), state.registers)
    _run(state, f"ST{register}", target)
    if _mode(state, target) is Mode.INDIRECT_Y:
        _step_pointer(state, target)
    else:
        target = _after(state, target, 1)
    if not loads_once:
        known = _load(state, register, _selected(source, 1), known)
    _run(state, f"ST{register}", target)
    state.registers = KnownRegisters(known.values, is_trusted=True)


def _step_pointer(state: State, target: str) -> None:
    """Add an INY, unless the last byte was $C8. MADS takes even an operand of $C8 for an INY."""
    operand = state.parse.operand(target)
    if operand.step == "INY":
        return
    if not operand.step and state.evaluate(operand.value) == _INY:
        state.warn("as in MADS, there is no INY between the bytes for a pointer at $C8")
    else:
        assemble(state, "INY")


def _add(arithmetic: Arithmetic, state: State, operand: str) -> None:
    assemble(state, arithmetic.prepare)
    _run(state, arithmetic.operation, operand)


def _add_bytes(arithmetic: Arithmetic, state: State, left: str, right: str, sum_: str = "") -> None:
    sum_ = sum_ or (right if _is_number(left) else left)
    if not _is_accumulator(left):
        _run(state, "LDA", left)
    _add(arithmetic, state, right)
    if not _is_accumulator(sum_):
        _run(state, "STA", sum_)


def _add_words(arithmetic: Arithmetic, state: State, left: str, right: str, sum_: str = "") -> None:
    if _is_number(left):
        raise StatementError("the first operand must be in memory", indent(left))
    value = _word_in(state, right) if _is_number(right) else None
    is_in_place = not sum_ and _mode(state, left) in (Mode.ABSOLUTE, Mode.ABSOLUTE_X)
    sum_ = sum_ or left
    assemble(state, arithmetic.prepare)
    _run(state, "LDA", left)
    _run(state, arithmetic.operation, right if value is None else _selected(right, 0))
    _run(state, "STA", sum_)
    if is_in_place and value is not None and value < 256:
        if value < 0:
            state.warn("as in MADS, only the low byte of a negative number is used", indent(right))
        instructions.skip(state, arithmetic.no_carry, boundaries=1)
        _run(state, arithmetic.carry, _after(state, left, 1))
    else:
        _add_high_bytes(arithmetic, state, left, right, sum_)
    if step := {"+": "INY", "-": "DEY"}.get(sum_[-1]):
        assemble(state, step)


def _add_high_bytes(arithmetic: Arithmetic, state: State, left: str, right: str, sum_: str) -> None:
    """A `(pointer),y` operand needs an INY, which then serves most other operands with `,y`."""
    first, second, third = (_mode(state, text) for text in (left, right, sum_))
    by_y = Mode.INDIRECT_Y, Mode.ABSOLUTE_Y
    if has_y_moved := Mode.INDIRECT_Y in (first, second):
        assemble(state, "INY")
    is_left_ready = has_y_moved and first in by_y
    is_right_ready = has_y_moved and second in by_y
    if is_right_ready and second is Mode.ABSOLUTE_Y and arithmetic is SUBTRACTION:
        is_right_ready = False
        state.warn("as in MADS, the high byte of this is read one place too far", indent(right))
    if _is_number(right):
        right, is_right_ready = _selected(right, 1), True
    _run(state, "LDA", left if is_left_ready else _after(state, left, 1))
    _run(state, arithmetic.operation, right if is_right_ready else _after(state, right, 1))
    _run(state, "STA", sum_ if is_left_ready and third in by_y else _after(state, sum_, 1))


def _increment(size: int, state: State, operand: str) -> None:
    with ExitStack() as branches:
        for index in range(size):
            if index:
                branches.enter_context(skipped_if(state, "NE"))
            _run(state, "INC", _after(state, operand, index))


def _decrement(size: int, state: State, operand: str, index: int = 0) -> None:
    byte = _after(state, operand, index)
    if index < size - 1:
        _run(state, "LDA", byte)
        with skipped_if(state, "NE"):
            _decrement(size, state, operand, index + 1)
    _run(state, "DEC", byte)


def compare(size: int, state: State, left: str, right: str, *, is_equality: bool = False) -> None:
    """Compare from the high byte down, until two differ. For equality with 0, a load is enough."""

    def byte_of(text: str, index: int) -> str:
        if _is_number(text):
            return _selected(text, index) if size > 1 else text
        return _after(state, text, index)

    omits_zeros = is_equality and _mode(state, right) is Mode.IMMEDIATE
    if omits_zeros and _is_number(right):
        state.evaluate(state.parse.operand(right).value)
        omits_zeros = not state.used_address
    with ExitStack() as branches:
        for index in reversed(range(size)):
            if not _is_accumulator(left) or size > 1:
                _run(state, "LDA", byte_of(left, index))
            byte = state.parse.operand(byte_of(right, index))
            if not omits_zeros or byte.select(state.evaluate(byte.value)):
                assemble(state, "CMP", byte)
            if index:
                branches.enter_context(skipped_if(state, "NE"))


def _sequence(mnemonics: str, state: State) -> None:
    for mnemonic in mnemonics.split():
        assemble(state, mnemonic)


def _jump(condition: str, state: State, target: str) -> None:
    instructions.jump(state, condition, state.parse.operand(target))


_WIDTHS = {"W": 2, "L": 3, "D": 4}
COMMANDS = {
    **{f"MV{each}": Command(partial(_move_byte, each), (2,)) for each in "AXY"},
    **{f"MW{each}": Command(partial(_move_word, each), (2,)) for each in "AXY"},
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
_BRANCHES: dict[str, Callable[[State, str, int], None]] = {
    **{f"S{each}": instructions.skip for each in OPPOSITE},
    **{f"R{each}": instructions.repeat for each in OPPOSITE},
}
NAMES = opcodes.MNEMONICS | COMMANDS.keys() | _BRANCHES.keys()


def is_command(word: str, *, is_wide: bool = False) -> bool:
    name, dot, suffix = word.upper().partition(".")
    is_known = name in NAMES or (is_wide and name in instructions_65816.MNEMONICS)
    return is_known and (not dot or suffix in SUFFIXES)


def takes_no_operand(word: str, *, is_wide: bool) -> bool:
    name = word.upper()
    is_implied = name in opcodes.MNEMONICS and not opcodes.takes_operand(name)
    return is_implied or name in _BRANCHES or (is_wide and name in instructions_65816.IMPLIED)


def run(state: State, word: str, rest: str, column: int) -> None:
    name, _, suffix = word.upper().partition(".")
    is_instruction = name not in COMMANDS and name not in _BRANCHES
    if suffix and (not is_instruction or not rest):
        raise StatementError(f"{name} cannot be given a size", column)
    if rest and takes_no_operand(name, is_wide="c" in state.options):
        raise StatementError(f"{word} takes no operand", indent(rest))
    if instructions_65816.move_block(state, name, rest, column):
        return
    if is_instruction:
        operand = state.parse.operand(rest) if rest else None
        if operand and suffix:
            operand = operand._replace(size=operand.size or SUFFIXES[suffix])
        assemble(state, name, operand, column)
        return
    known, start = state.registers, state.output.address
    if name in _BRANCHES:
        _BRANCHES[name](state, name[1:], column)
    else:
        COMMANDS[name].run(state, *_operands(name, rest, column))
    is_branch = name in _BRANCHES or (name[0] == "J" and state.output.address == start + 2)
    if known.values and (is_branch or name in ("PHR", "PLR")):
        state.registers = KnownRegisters(known.values)


def _operands(name: str, rest: str, column: int) -> tuple[str, ...]:
    counts = COMMANDS[name].operands
    if counts == (0,):
        return ()
    texts = (rest,) if rest and counts == (1,) else fields(rest, " \t")
    if len(texts) not in counts:
        wanted = " or ".join(count(each, "operand") for each in counts)
        hint = ", with spaces only between them" if counts != (1,) else ""
        raise StatementError(f"{name} takes {wanted}{hint}", column)
    return texts
