"""The 65816's instructions. Programs for the 65C02 use them after testing for that CPU."""

from collections.abc import Mapping
from functools import partial

from beamkit_asm.core.reporter import Reporter
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.data import encode_number
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.instructions import encode_branch
from beamkit_asm.dialects.ca65.lexer import Tokens, split_list
from beamkit_asm.dialects.ca65.sections import Size
from beamkit_asm.dialects.ca65.state import State
from beamkit_asm.dialects.ca65.values import Value, constant_of, operate
from beamkit_asm.isa.mos6502 import WDC
from beamkit_asm.isa.wdc65816 import WIDE_OPCODES

# How an operand may be written, with `_` for its value.
_SHAPES = "#_ (_,s),y (_),y (_,x) (_) [_],y [_] _,x _,y _,s _".split()
_LETTERS = {Size.ZERO_PAGE: "d", Size.ABSOLUTE: "a", Size.FAR: "l"}
_PREFIXES = {"z:": "d", "a:": "a", "f:": "l"}
_WIDTHS = {"d": 1, "a": 2, "l": 3}
_STATUS_BITS = {"a": 0x20, "i": 0x10}  # for the accumulator and the index registers
_REGISTER_OF = dict.fromkeys("ADC AND BIT CMP EOR LDA ORA SBC".split(), "a")
_REGISTER_OF |= dict.fromkeys("CPX CPY LDX LDY".split(), "i")


def assemble(evaluator: Evaluator, mnemonic: str) -> None:
    state, tokens = evaluator.state, evaluator.tokens
    mnemonic = "RTL" if mnemonic == "RTS" and _is_in_far_routine(state) else mnemonic
    forms = WIDE_OPCODES[mnemonic]
    if "move" in forms:
        _block_move(evaluator, forms["move"])
    elif "near" in forms or "far" in forms:
        _branch(evaluator, forms)
    elif "" in forms and [token.kind for token in tokens] in ([], ["a"]):
        _emit(state, forms[""], 0)
    else:
        _with_operand(evaluator, mnemonic, forms)


def _reaches_far(state: State) -> bool:
    """Whether JSR, JMP and RTS become long for far addresses. Later versions need a feature."""
    return not state.is_later_version or "long_jsr_jmp_rts" in state.features


def _is_in_far_routine(state: State) -> bool:
    return "smart" in state.features and state.scope.size is Size.FAR and _reaches_far(state)


def _emit(state: State, code: int, width: int) -> None:
    """The rest of the kit sees an instruction only if a 65C02 has the same one, or else data."""
    opcode = WDC.by_code.get(code)
    if not (opcode and opcode.size == 1 + width and code in _codes_of(opcode.mnemonic)):
        opcode, state.first_65816 = None, state.first_65816 or state.here()
    state.emit(code.to_bytes() + bytes(width), opcode)


def _codes_of(mnemonic: str) -> list[int]:
    return list(WIDE_OPCODES.get(mnemonic, {}).values())


def _defer(evaluator: Evaluator, skip: int, value: Value, width: int, wraps: bool = False) -> None:
    encode = partial(encode_number, width, 1, wraps)
    evaluator.state.defer(skip, value, encode, evaluator.tokens[0].column)


def _block_move(evaluator: Evaluator, code: int) -> None:
    state, items = evaluator.state, split_list(evaluator.tokens)
    if len(items) != 2 or not all(items):
        raise StatementError("this takes a source and a destination", state.column)
    banks = []
    for item in reversed(items):
        is_bank = item[0].kind == "#"
        value = Evaluator(state, item[is_bank:]).only_value()
        banks.append(value if is_bank else operate("unary ^", value))
    _emit(state, code, 2)
    for index, bank in enumerate(banks):
        _defer(evaluator, 1 + index, bank, 1)


def _branch(evaluator: Evaluator, forms: Mapping[str, int]) -> None:
    state, target = evaluator.state, evaluator.only_value()
    if "near" in forms:
        _emit(state, forms["near"], 1)
        state.defer(1, target, partial(encode_branch, 2), evaluator.tokens[0].column)
    else:
        _emit(state, forms["far"], 2)
        state.defer(1, target, _long_offset, evaluator.tokens[0].column)


def _long_offset(reporter: Reporter, target: int, address: int, column: int) -> bytes:
    if not -0x8000 <= (distance := target - address - 3) < 0x8000:
        raise StatementError(f"the target is {abs(distance):,} bytes away, out of range", column)
    return distance.to_bytes(2, "little", signed=True)


def _split_operand(tokens: Tokens) -> tuple[str, Tokens]:
    """The operand's shape, and the tokens of its value."""
    words = [token.text.lower() if token.kind == "name" else token.kind for token in tokens]
    for shape in _SHAPES:
        before, after = map(list, shape.split("_"))
        end = len(words) - len(after)
        if words[: len(before)] == before and words[end:] == after:
            break
    return shape, tokens[len(before) : end]


def _with_operand(evaluator: Evaluator, mnemonic: str, forms: Mapping[str, int]) -> None:
    state, tokens = evaluator.state, evaluator.tokens
    prefix = _PREFIXES.get(tokens[0].kind, "") if tokens else ""
    shape, inner = _split_operand(tokens[bool(prefix) :])
    value = Evaluator(state, inner).only_value()
    letters = [letter for letter in prefix or "dal" if shape.replace("_", letter) in forms]
    if mnemonic in ("JMP", "JSR") and not _reaches_far(state):
        letters = [letter for letter in letters if letter != "l"]
    size = state.size_of(value) or (Size.ABSOLUTE if "a" in letters else Size.ZERO_PAGE)
    if shape != "#_" and not prefix and size in _LETTERS:
        letters = [letter for letter in letters if _WIDTHS[letter] >= size]
    if not letters:
        message = f"{mnemonic} takes: {'  '.join(form or 'no operand' for form in forms)}"
        raise StatementError(f"{message} (d, a and l have one, two and three bytes)", state.column)
    is_wide = shape == "#_" and _REGISTER_OF.get(mnemonic) in state.wide_registers
    width, form = _WIDTHS[letters[0]] + is_wide, shape.replace("_", letters[0])
    _emit(state, forms[form], width)
    is_in_bank = form in ("a", "a,x", "a,y", "(a,x)")
    wraps = is_in_bank or (shape == "#_" and "force_range" in state.features)
    _defer(evaluator, 1, value, width, wraps)
    if mnemonic in ("REP", "SEP") and "smart" in state.features:
        _follow_status(state, mnemonic, constant_of(value))


def _follow_status(state: State, mnemonic: str, bits: int | None) -> None:
    if bits is None:
        state.warn(".smart cannot follow this, since its value is not known yet", state.column)
    for register, bit in _STATUS_BITS.items():
        if (bits or 0) & bit:
            state.set_width(register, is_wide=mnemonic == "REP")
