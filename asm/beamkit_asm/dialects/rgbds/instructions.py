"""From an instruction as RGBDS writes it to its bytes. Nothing is rewritten to a shorter form."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import product

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds.syntax import Operand
from beamkit_asm.dialects.rgbds.unit import Unit
from beamkit_asm.dialects.rgbds.values import Number, combined
from beamkit_asm.encoding import branch_offset
from beamkit_asm.expressions import Expression
from beamkit_asm.isa import sm83
from beamkit_asm.isa.sm83 import BY_FORM, Opcode

MNEMONICS = sm83.MNEMONICS | {"ldi", "ldd"}
HIGH_PAGE = 0xFF00

# What each shape of operand may be in the opcode table. Bit numbers and vectors are found as 0.
_CANDIDATES = {
    "n": ("n8", "n16", "e8", "target", "0"),
    "[n]": ("[n16]", "[high]"),
    "sp+n": ("sp+e8",),
    "[n+c]": ("[c]",),
}


@lru_cache(maxsize=4096)
def _find(mnemonic: str, forms: tuple[str, ...]) -> Opcode:
    written = f"{mnemonic} {', '.join(forms)}".strip()
    if mnemonic in ("ldi", "ldd") and "[hl]" in forms:
        stepping = "[hl+]" if mnemonic == "ldi" else "[hl-]"
        mnemonic, forms = "ld", tuple(stepping if form == "[hl]" else form for form in forms)
    elif mnemonic == "ld" and "[n+c]" in forms:
        mnemonic = "ldh"
    elif mnemonic in sm83.FIELDS["arithmetic"] and len(forms) == 1:
        forms = "a", *forms
    elif (mnemonic, forms) in (("cpl", ("a",)), ("stop", ())):
        forms = () if forms else ("n",)
    for choice in product(*(_CANDIDATES.get(form, (form,)) for form in forms)):
        if opcode := BY_FORM.get(f"{mnemonic} {','.join(choice)}".strip()):
            return opcode
    hint = "; use ldh" if mnemonic == "ld" and "[c]" in forms else ""
    if not hint and {"n", "[n]"} & set(forms):
        hint = ", where n is a number or a symbol"
    raise StatementError(f"there is no instruction '{written}'{hint}")


def assemble(unit: Unit, mnemonic: str, operands: Sequence[Operand]) -> None:
    opcode = _find(mnemonic, tuple(operand.form for operand in operands))
    data = bytearray(
        opcode.code.to_bytes(2 if opcode.code > 0xFF else 1, "big").ljust(opcode.size, b"\0")
    )
    for operand in operands:
        if operand.value is not None:
            try:
                _fill_in(unit, opcode, operand, operand.value, data)
            except StatementError as error:
                unit.linker.survive(error)
    unit.emit(bytes(data), opcode)


def _fill_in(
    unit: Unit, opcode: Opcode, operand: Operand, value: Expression, data: bytearray
) -> None:
    if operand.form == "[n+c]":
        unit.evaluate_constant(value, HIGH_PAGE, HIGH_PAGE)
        return
    number: Number = unit.evaluate_number(value)
    encode: Callable[[int], bytes]
    if opcode.immediate == "target":
        number = combined(
            lambda to, here: ((to - here - 2 + 0x8000) & 0xFFFF) - 0x8000, number, unit.here()
        )
        encode = lambda distance: bytes([branch_offset(distance, value.column)])  # noqa: E731
    elif opcode.immediate == "high":
        encode = partial(_high_address, value.column)
    elif opcode.immediate:
        encode = partial(little_endian, unit, sm83.IMMEDIATES[opcode.immediate], value.column)
    else:
        encode = partial(_in_opcode, opcode, value.column)
    skip = 1 if opcode.size > 1 else 0
    if isinstance(number, int):
        data[skip:] = encode(number)
    else:
        unit.patch(skip, number, encode, value.column)


def little_endian(unit: Unit, size: int, column: int, value: int) -> bytes:
    """As in RGBDS, a value that is too big loses its top, with a warning. `~$80` is a byte."""
    limit = 1 << 8 * size
    if not -limit <= value < limit:
        unit.linker.warn(f"{value} does not fit in {8 * size} bits, and is cut down", column)
    return (value % limit).to_bytes(size, "little")


def _high_address(column: int, address: int) -> bytes:
    if address >> 8 != HIGH_PAGE >> 8:
        raise StatementError(
            f"ldh needs an address from $FF00 to $FFFF, not ${address:04X}", column
        )
    return bytes([address & 0xFF])


def _in_opcode(opcode: Opcode, column: int, value: int) -> bytes:
    """A bit's number or a restart vector picks the opcode itself."""
    chosen = BY_FORM.get(opcode.form.replace("0", str(value)))
    if chosen is None:
        wanted = "a bit number from 0 to 7" if opcode.size > 1 else "one of $00, $08, ... $38"
        raise StatementError(f"this must be {wanted}, not {value}", column)
    return bytes([chosen.code & 0xFF])
