"""The 6502 family's instructions, carried out on sets of values."""

from collections.abc import Callable

from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.bounds.cpu import MOVES_STACK, Outcomes
from beamkit_asm.bounds.effects import OPERAND
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.mos6502_operations import BRANCHES, EFFECTS, SETTINGS, STATUS, UNFOLLOWED
from beamkit_asm.bounds.state import Operand, Place, State
from beamkit_asm.bounds.values import ANY_BYTE, Addresses, Values, exactly, only, sums, words
from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.mos6502 import BRANCH_MODES, C12_WHOLE, WDC_WHOLE, InstructionSet, Mode, Opcode
from beamkit_asm.location import Location
from beamkit_asm.program import Program
from beamkit_asm.source import Origin

INDEXES = {
    **dict.fromkeys([Mode.ZERO_PAGE_X, Mode.ABSOLUTE_X, Mode.INDIRECT_X], "x"),
    **dict.fromkeys([Mode.ZERO_PAGE_Y, Mode.ABSOLUTE_Y, Mode.INDIRECT_Y], "y"),
    Mode.ABSOLUTE_INDIRECT_X: "x",
}
POINTERS = Mode.INDIRECT_Y, Mode.ZERO_PAGE_INDIRECT, Mode.INDIRECT
STOPS = {
    "BRK": "BRK goes wherever its vector points, and may not come back",
    "JAM": "JAM stops the CPU",
    "STP": "STP stops the CPU",
    **{name: f"{name} {MOVES_STACK}" for name in ("TXS", "TAS", "LAS")},
}
STACKED = {"PHA": "a", "PHX": "x", "PHY": "y", "PLA": "a", "PLX": "x", "PLY": "y"}
SED = b"\xf8"
CLEAR = exactly(0)
WHOLE_CMOS_SETS = {each.name: each for each in (WDC_WHOLE, C12_WHOLE)}
OTHER_STATUS_BITS = frozenset((0x30, 0x34))  # as PHP pushes them: the I flag is not followed


class Mos6502:
    interrupt_entries: tuple[int, ...] = ()
    cycles_per_m_cycle: int | None = None
    has_stack_page = True

    def __init__(self, instructions: InstructionSet, program: Program) -> None:
        self.is_cmos = instructions.name in WHOLE_CMOS_SETS
        self.opcodes = WHOLE_CMOS_SETS.get(instructions.name, instructions).by_code
        self.uses_decimal = any(piece.data == SED and piece.opcode for piece in program.pieces)

    def decode(self, location: Location, origin: Origin, byte: Callable[[int], int]) -> Instruction:
        opcode = self.opcodes[byte(0)]
        data = bytes(map(byte, range(1, opcode.size)))
        operand, target = int.from_bytes(data, "little"), None
        if opcode.mode in BRANCH_MODES:
            operand, distance = data[0], int.from_bytes(data[-1:], signed=True)
            target = (location.address + opcode.size + distance) & 0xFFFF
        elif opcode.flow in (Flow.JUMP, Flow.CALL) and data:
            target = operand
        is_conditional, is_rti = opcode.flow is Flow.BRANCH, opcode.mnemonic == "RTI"
        return Instruction(location, origin, opcode, operand, target, is_conditional, is_rti)

    def variables_of(self, instruction: Instruction) -> tuple[int, ...]:
        mode, address = _opcode(instruction).mode, instruction.operand
        if mode in POINTERS:
            return address, address + 1
        return (address,) if mode in (Mode.ZERO_PAGE, Mode.ABSOLUTE) else ()

    def high_byte_of_pointer(self, instruction: Instruction) -> int | None:
        opcode = _opcode(instruction)
        if opcode.mode in POINTERS:
            return (instruction.operand + 1) & 0xFF
        return instruction.addresses[-1] if opcode.size == 3 else None

    def forget_registers(self, state: State) -> None:
        state.forget("a", "x", "y", *STATUS)
        if not self.uses_decimal:
            state["decimal"] = CLEAR

    def pull_return_address(self, state: State) -> None:
        state.destination = sums(state.pull_address(), exactly(1))

    def execute(self, instruction: Instruction, state: State, memory: Memory) -> Outcomes:
        opcode = _opcode(instruction)
        if opcode.mnemonic in STOPS:
            raise UnboundedError(STOPS[opcode.mnemonic], instruction.origin)
        if opcode.mode in BRANCH_MODES:
            return _branch(instruction, state, memory)
        addresses, crossings = _address(instruction, state, memory)
        least = most = opcode.cycles
        if opcode.page_penalty:
            least, most = least + crossings[0], most + crossings[1]
        if self.is_cmos and opcode.mnemonic in ("ADC", "SBC"):
            least, most = least + min(state["decimal"]), most + max(state["decimal"])
        state.charge(instruction, least, most)
        if opcode.flow in (Flow.NEXT, Flow.HALT):
            _operate(instruction, state, memory, addresses)
            return [(False, state)]
        self._transfer(instruction, state, memory, addresses)
        return [(True, state)]

    def _transfer(
        self, instruction: Instruction, state: State, memory: Memory, pointers: Addresses
    ) -> None:
        if instruction.flow is Flow.CALL:
            state.push_address(instruction.addresses[-1])
        elif instruction.ends_interrupt:
            state.pull_flags(STATUS)
            state.destination = state.pull_address()
        elif instruction.flow is Flow.RETURN:
            self.pull_return_address(state)
        elif instruction.flow is Flow.JUMP_INDIRECT:
            # The NMOS part does not carry into the pointer's high byte.
            wraps = not self.is_cmos and instruction.operand & 0xFF == 0xFF
            halves = None if wraps else _pointer(state, memory, pointers, 0xFFFF)
            state.destination = halves and words(*halves)


def _opcode(instruction: Instruction) -> Opcode:
    assert isinstance(instruction.opcode, Opcode)
    return instruction.opcode


def _branch(instruction: Instruction, state: State, memory: Memory) -> Outcomes:
    opcode = _opcode(instruction)
    if opcode.flow is Flow.JUMP:
        outcomes = [(True, state)]
    elif opcode.mode is Mode.RELATIVE:
        outcomes = state.split(*BRANCHES[opcode.mnemonic])
    else:
        bit, wanted = int(opcode.mnemonic[3]), opcode.mnemonic.startswith("BBS")
        tested = state[memory.read(state, exactly(instruction.operand))]
        outcomes = [(way, state.copy()) for way in {each >> bit & 1 == wanted for each in tested}]
    costs = opcode.cycle_range(instruction.location.address, instruction.target or 0)
    for taken, each in outcomes:
        each.charge(instruction, costs[taken], costs[taken])
    return outcomes


def _address(
    instruction: Instruction, state: State, memory: Memory
) -> tuple[Addresses, tuple[bool, bool]]:
    """What the operand may address, and whether indexing must, and may, cross a page."""
    opcode, operand = _opcode(instruction), memory.operand_of(instruction)
    mode, index = opcode.mode, state[INDEXES.get(opcode.mode, CLEAR)]
    if operand is None or opcode.size == 1 or mode is Mode.IMMEDIATE:
        return None, (False, max(index) > 0)
    bases: Addresses = exactly(operand)
    low = exactly(operand & 0xFF)
    if mode is Mode.INDIRECT_X:
        return words(*_pointer(state, memory, sums(bases, index, 0xFF), 0xFF)), (False, False)
    if mode in (Mode.INDIRECT_Y, Mode.ZERO_PAGE_INDIRECT):
        high, low = _pointer(state, memory, bases, 0xFF)
        bases = words(high, low)
    if index is CLEAR:
        return bases, (False, False)
    mask = 0xFF if mode in (Mode.ZERO_PAGE_X, Mode.ZERO_PAGE_Y) else 0xFFFF
    return sums(bases, index, mask), (min(low) + min(index) > 0xFF, max(low) + max(index) > 0xFF)


def _pointer(state: State, memory: Memory, at: Addresses, mask: int) -> tuple[Values, Values]:
    """Its high byte and its low byte."""
    return state[memory.read(state, sums(at, exactly(1), mask))], state[memory.read(state, at)]


def _operate(instruction: Instruction, state: State, memory: Memory, addresses: Addresses) -> None:
    opcode = _opcode(instruction)
    name = "BIT#" if (opcode.mnemonic, opcode.mode) == ("BIT", Mode.IMMEDIATE) else opcode.mnemonic
    if name in ("ADC", "SBC") and only(state["decimal"]) != 0:
        state.forget("a", "carry", "zero", "negative", "overflow")
    elif name in EFFECTS:
        _, sources, targets = effect = EFFECTS[name]
        source = _source(instruction, state, memory, addresses) if OPERAND in sources else ANY_BYTE
        target: Place = "a"
        if OPERAND in targets and opcode.mode is not Mode.ACCUMULATOR:
            target = memory.write(state, addresses, instruction)
        effect.apply(state, source, target)
    elif name in SETTINGS:
        flag, value = SETTINGS[name]
        state[flag] = exactly(value)
    elif name in UNFOLLOWED:
        _forget_results(instruction, state, memory, addresses)
    else:
        _use_stack(name, state)


def _source(instruction: Instruction, state: State, memory: Memory, at: Addresses) -> Operand:
    mode = _opcode(instruction).mode
    if mode is Mode.ACCUMULATOR:
        return "a"
    if mode is Mode.IMMEDIATE:
        operand = memory.operand_of(instruction)
        return ANY_BYTE if operand is None else exactly(operand)
    return memory.read(state, at)


def _forget_results(instruction: Instruction, state: State, memory: Memory, at: Addresses) -> None:
    mnemonic = instruction.mnemonic
    for place in UNFOLLOWED[mnemonic]:
        # The unstable stores change the address itself when indexing crosses a page.
        stored_at = None if mnemonic.startswith("SH") else at
        state.forget(memory.write(state, stored_at, instruction) if place == OPERAND else place)


def _use_stack(name: str, state: State) -> None:
    if name == "PHP":
        state.push_flags(STATUS, OTHER_STATUS_BITS)
    elif name == "PLP":
        state.pull_flags(STATUS)
    elif name == "TSX":
        state.forget("x", "zero", "negative")
        state.stack_is_exposed = True
    elif name.startswith("PH"):
        state.push(state[STACKED[name]])
    elif name.startswith("PL"):
        state.apply(EFFECTS["LDA"].operation, [state.pull()], [STACKED[name], "negative", "zero"])
