"""The SM83's instructions. Only the old flags -l and -H change what is written."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from beamkit_asm.core.encoding import branch_offset
from beamkit_asm.core.expressions import Expression
from beamkit_asm.core.reporter import Reporter
from beamkit_asm.core.unit import Encoder, Fixup
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds import old_syntax
from beamkit_asm.dialects.rgbds.data import ENCODERS
from beamkit_asm.dialects.rgbds.hints import as_old_syntax
from beamkit_asm.dialects.rgbds.state import IS_OLD, State
from beamkit_asm.dialects.rgbds.syntax import Operand
from beamkit_asm.isa import sm83
from beamkit_asm.isa.sm83 import BY_FORM, Opcode

MNEMONICS = sm83.MNEMONICS | {"ldi", "ldd"}
HIGH_PAGE = 0xFF00

_WAS_SHORTENED = "before 0.7 such an ld became ldh"
_WAS_PADDED = "before 0.7 a nop was put after halt"

# What each shape of operand may be in the opcode table. Bit numbers and vectors are found as 0.
_CANDIDATES = {
    "n": ("n8", "n16", "e8", "target", "0"),
    "[n]": ("[n16]", "[high]"),
    "sp+n": ("sp+e8",),
    "[n+c]": ("[c]",),
}
_DROPPED = {
    "jp [hl]": "jp hl",
    "ld hl, [sp+n]": "ld hl, sp + n",
    **{f"{each} a, hl": f"{each} a, [hl]" for each in ("ldi", "ldd")},
    **{f"add {pair}": f"add hl, {pair}" for pair in ("bc", "de", "hl", "sp")},
}


class Form(NamedTuple):
    opcode: Opcode
    data: bytes  # with zeros for its operand
    encode: Encoder
    skip: int  # the bytes before those that `encode` gives


def action_of(
    mnemonic: str, operands: Sequence[Operand]
) -> tuple[Callable[..., Any], Sequence[Any]]:
    shapes = [operand.form for operand in operands]
    form = _form(mnemonic, *shapes)
    for operand in operands:
        if operand.form == "[n]" and mnemonic == "ld" and "a" in shapes:
            return _load, (form, _form("ldh", *shapes), operand.value)
        if operand.value is not None:
            return _via_register_c if operand.form == "[n+c]" else _with_value, (
                form,
                operand.value,
            )
    return _halt if mnemonic == "halt" else State.emit, (form.data, form.opcode)


@cache  # A table of the few hundred instructions, filled in as they are met.
def _form(mnemonic: str, *operands: str) -> Form:
    opcode = _find(mnemonic, operands)
    data = opcode.code.to_bytes(2 if opcode.code > 0xFF else 1).ljust(opcode.size, b"\0")
    encode: Encoder = partial(_in_opcode, opcode)
    if opcode.immediate in ("target", "high"):
        encode = _relative if opcode.immediate == "target" else _high_address
    elif opcode.immediate:
        encode = ENCODERS[sm83.IMMEDIATES[opcode.immediate]]
    return Form(opcode, data, encode, int(opcode.size > 1))


def _find(mnemonic: str, forms: tuple[str, ...]) -> Opcode:
    written = f"{mnemonic} {', '.join(forms)}".strip()
    if mnemonic in ("ldi", "ldd") and "[hl]" in forms:
        stepping = "[hl+]" if mnemonic == "ldi" else "[hl-]"
        mnemonic, forms = "ld", tuple(stepping if form == "[hl]" else form for form in forms)
    elif mnemonic == "ld" and {"[n+c]", "[c]"} & set(forms):
        mnemonic = "ldh"
    elif mnemonic in sm83.FIELDS["arithmetic"] and len(forms) == 1:
        forms = "a", *forms
    elif (mnemonic, forms) in (("cpl", ("a",)), ("stop", ())):
        forms = () if forms else ("n",)
    for choice in product(*(_CANDIDATES.get(form, (form,)) for form in forms)):
        if opcode := BY_FORM.get(f"{mnemonic} {','.join(choice)}".strip()):
            return opcode
    if written in _DROPPED:
        raise StatementError(as_old_syntax(written, f"write {_DROPPED[written]}"))
    hint = ", where n is a number or a symbol" if {"n", "[n]"} & set(forms) else ""
    raise StatementError(f"there is no instruction '{written}'{hint}")


def _with_value(state: State, form: Form, value: Expression) -> None:
    """Emit an instruction that has an operand. It keeps its size after an error."""
    opcode, data, encode, skip = form
    operand, fixup = 0, None
    try:
        number = state.evaluate_number(value)
        if isinstance(number, int) and encode is not _relative:
            data, operand = data[:skip] + encode(state, number, 0, value.column), number
        else:
            fixup = number
    except StatementError as error:
        state.report(error)
    fragment = state.emit(data, opcode, operand)
    if fixup is not None:
        fragment.fixups.append(Fixup(len(fragment.pieces) - 1, skip, fixup, encode, value.column))


def _load(state: State, form: Form, short: Form, address: Expression) -> None:
    """`ld` between A and memory."""
    shortens = state.options.shortens_ld
    if shortens or (shortens is None and state.symbols[IS_OLD]):
        known = None
        with suppress(StatementError):  # `_with_value` reports it.
            known = state.folded(state.evaluate_number(address))
        if isinstance(known, int) and known >> 8 == HIGH_PAGE >> 8:
            if shortens:
                form = short
            else:
                old_syntax.warn_once(state, "ld", _WAS_SHORTENED, has_flag=True)
    _with_value(state, form, address)


def _halt(state: State, data: bytes, opcode: Opcode) -> None:
    state.emit(data, opcode)
    if state.options.pads_halt:
        state.emit(_form("nop").data, _form("nop").opcode)
    elif state.options.pads_halt is None:
        old_syntax.warn_once(state, "halt", _WAS_PADDED, has_flag=True)


def _via_register_c(state: State, form: Form, page: Expression) -> None:
    state.emit(form.data, form.opcode)
    state.evaluate_constant(page, HIGH_PAGE, HIGH_PAGE)


def _relative(reporter: Reporter, target: int, address: int, column: int) -> bytes:
    distance = (target - address - 2 + 0x8000 & 0xFFFF) - 0x8000
    return branch_offset(distance, column).to_bytes()


def _high_address(reporter: Reporter, value: int, address: int, column: int) -> bytes:
    """The operand of ldh. Versions before 1.0 also took the low byte alone."""
    if value >> 8 not in (0, HIGH_PAGE >> 8):
        raise StatementError(f"ldh needs an address from $FF00 to $FFFF, not ${value:04X}", column)
    return (value & 0xFF).to_bytes()


def _in_opcode(opcode: Opcode, reporter: Reporter, value: int, address: int, column: int) -> bytes:
    """A bit's number or a restart vector picks the opcode itself."""
    chosen = BY_FORM.get(opcode.form.replace("0", str(value)))
    if chosen is None:
        wanted = "a bit number from 0 to 7" if opcode.size > 1 else "one of $00, $08, ... $38"
        raise StatementError(f"this must be {wanted}, not {value}", column)
    return (chosen.code & 0xFF).to_bytes()
