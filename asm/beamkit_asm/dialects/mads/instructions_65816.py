"""The 65816's instructions, after `opt c+`.

Programs for the 6502 use them to find out which CPU they have. No machine here runs them, so one
that the machine's own CPU lacks is data to the rest of the kit.
"""

from collections.abc import Callable, Sequence

from beamkit_asm.core.encoding import branch_offset
from beamkit_asm.core.expressions import Parenthesised
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Operand, Statement
from beamkit_asm.isa.mos6502 import Mode, Opcode
from beamkit_asm.isa.wdc65816 import WIDE_OPCODES

# The table's form for each way of writing an operand, with "?" for the letter of its size.
_FORMS = {
    Mode.ACCUMULATOR: "",
    Mode.IMMEDIATE: "#?",
    Mode.ABSOLUTE: "?",
    Mode.ABSOLUTE_X: "?,x",
    Mode.ABSOLUTE_Y: "?,y",
    Mode.INDIRECT: "(?)",
    Mode.INDIRECT_X: "(?,x)",
    Mode.INDIRECT_Y: "(?),y",
}
_LETTERS = {0: "", 1: "d", 2: "a", 3: "l"}
_DISTANCES = {1: "near", 2: "far"}
# An immediate operand of these has the size of its register.
_OF_REGISTERS = "ORA AND EOR ADC LDA CMP SBC BIT LDX LDY CPX CPY".split()
_CODES = {
    **WIDE_OPCODES,
    **{name: WIDE_OPCODES[name] | {"#a": WIDE_OPCODES[name]["#d"]} for name in _OF_REGISTERS},
    # MADS's own spellings
    "PEA": {"#a": WIDE_OPCODES["PEA"]["a"], **WIDE_OPCODES["PEI"], **WIDE_OPCODES["PER"]},
    "BRA": WIDE_OPCODES["BRA"] | WIDE_OPCODES["BRL"],
    "WDM": {"": WIDE_OPCODES["WDM"]["d"]},
    "INA": {"": WIDE_OPCODES["INC"][""]},
    "DEA": {"": WIDE_OPCODES["DEC"][""]},
}
_SIZES = {"z": 1, "a": 2, "l": 3}
_STATUS_BITS = {".a": 0x20, ".i": 0x10, ".ai": 0x30, ".ia": 0x30}
MNEMONICS = frozenset(_CODES)
IMPLIED = frozenset(name for name, forms in _CODES.items() if list(forms) == [""])


def encode(
    state: State, mnemonic: str, operand: Operand | None, value: int, column: int
) -> tuple[bytes, Opcode | None]:
    form, codes = _form_of(operand), _CODES.get(mnemonic, {})
    is_branch = form == "?" and not codes.keys().isdisjoint(_DISTANCES.values())
    for size in _sizes(state, mnemonic, operand, form, 0 if is_branch else value):
        key = _DISTANCES.get(size, "") if is_branch else form.replace("?", _LETTERS[size])
        if (code := codes.get(key)) is not None:
            break
    else:
        raise StatementError(f"the 65816 has no {mnemonic} with this operand", column)
    if is_branch:
        value -= state.output.address + 1 + size
        try:
            value = branch_offset(value, column) if size == 1 else value & 0xFFFF
        except StatementError as error:  # It keeps its size, since a later pass may do better.
            state.report(error)
            value = 0
    data = (code | state.fit(value, size, column) << 8).to_bytes(1 + size, "little")
    own = state.job.target.instructions
    known = own.by_code.get(code) if own else None
    is_known = known and known.size == len(data) and known.mnemonic[:2] == mnemonic[:2]
    return data, known if is_known else None


def _form_of(operand: Operand | None) -> str:
    """Square brackets round all of an address make it a long pointer."""
    if not operand:
        return ""
    form = _FORMS[operand.mode]
    if operand.size == "s":
        return form.replace("?", "?,s")
    is_bracketed = isinstance(operand.value, Parenthesised) and form in ("?", "?,y")
    return form.replace("?", "[?]") if is_bracketed else form


def _sizes(state: State, mnemonic: str, operand: Operand | None, form: str, value: int) -> range:
    """The sizes that the operand may have. MADS takes a register's from the value by default."""
    if not operand or not form:
        return range(1)
    size = _SIZES.get(operand.size)
    if form == "#?" and mnemonic in _OF_REGISTERS:
        size = state.register_sizes.get(".longi" if mnemonic[2] in "XY" else ".longa", size)
    if size == 3 and mnemonic == "JMP" and value < 0x10000:  # within the bank
        size = 2
    if size:
        return range(size, size + 1)
    return range(max(1, (abs(value).bit_length() + 7) // 8), 4)


def move_block(state: State, mnemonic: str, text: str, column: int) -> bool:
    """Assemble `mvn source,destination` or `mvp`, or return False if this is neither."""
    if (code := _CODES.get(mnemonic, {}).get("move")) is None:
        return False
    banks = [state.fit(state.evaluate(each), 1, column) for each in state.parse.expressions(text)]
    if len(banks) != 2:
        raise StatementError(f"{mnemonic} takes two banks", column)
    state.emit(bytes((code, *reversed(banks))))
    return True


def _require(state: State, statement: Statement, *choices: str) -> bool:
    """Check that the operand is one of two choices, and say whether it is the second."""
    if "c" not in state.options:
        raise StatementError(
            f"{statement.word} is for the 65816, and needs opt c+", statement.column
        )
    if (choice := statement.rest.strip().lower()) not in choices:
        raise StatementError(f"{statement.word} takes {' or '.join(choices)}", statement.column)
    return choice == choices[1]


def resize(state: State, statement: Statement) -> list[str]:
    """.a8, .i16 and the like, which stand for SEP or REP."""
    mnemonic = "rep" if _require(state, statement, "8", "16") else "sep"
    return [f" {mnemonic} #{_STATUS_BITS[statement.keyword]}"]


def assume_size(state: State, statement: Statement) -> None:
    state.register_sizes[statement.keyword] = 1 + _require(state, statement, "off", "on")


HANDLERS: dict[str, Callable[[State, Statement], Sequence[str] | None]] = {
    **dict.fromkeys(_STATUS_BITS, resize),
    ".longa": assume_size,
    ".longi": assume_size,
}
