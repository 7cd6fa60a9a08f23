"""The SM83's instructions, carried out on sets of values."""

from collections.abc import Callable
from functools import cache

from beamkit_asm.bounds import sm83_operations as operations
from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.bounds.cpu import MOVES_STACK, Outcomes
from beamkit_asm.bounds.effects import OPERAND
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.sm83_operations import EFFECTS, STATUS
from beamkit_asm.bounds.state import Operand, Place, State
from beamkit_asm.bounds.values import ANY_BYTE, Addresses, exactly, sums, words
from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.sm83 import BY_CODE, CYCLES_PER_M_CYCLE, PREFIX, Opcode
from beamkit_asm.isa.sm83_vectors import VECTOR_NAMES
from beamkit_asm.location import Location
from beamkit_asm.source import Origin

CONDITIONS = {"nz": ("zero", 0), "z": ("zero", 1), "nc": ("carry", 0), "c": ("carry", 1)}
PAIRS = "bc", "de", "hl"
STEPS = {"inc": operations.step_up, "dec": operations.step_down}
MOVING_POINTERS = {"[hl+]": "inc", "[hl-]": "dec"}
HIGH_PAGE = 0xFF00
POINTED_AT = "sp"  # the place for the address in SP, from `ld sp,n16` until SP next moves
STACK_FLOWS = Flow.CALL, Flow.RETURN, Flow.JUMP_INDIRECT  # the last may be a way to return


class Sm83:
    interrupt_entries: tuple[int, ...] = tuple(VECTOR_NAMES)
    cycles_per_m_cycle: int | None = CYCLES_PER_M_CYCLE
    has_stack_page = False

    def decode(self, location: Location, origin: Origin, byte: Callable[[int], int]) -> Instruction:
        opcode = BY_CODE[PREFIX << 8 | byte(1) if byte(0) == PREFIX else byte(0)]
        data = bytes(map(byte, range(1, opcode.size)))
        operand = int.from_bytes(data, "little", signed=opcode.immediate in ("e8", "target"))
        name, fields = _parts(opcode.form)
        target = None
        if name == "jr":
            target = (location.address + opcode.size + operand) & 0xFFFF
        elif opcode.flow in (Flow.JUMP, Flow.BRANCH, Flow.CALL):
            target = int(fields[0]) if name == "rst" else operand
        is_conditional = opcode.cycles != opcode.cycles_taken
        is_reti = name == "reti"
        return Instruction(location, origin, opcode, operand, target, is_conditional, is_reti)

    def variables_of(self, instruction: Instruction) -> tuple[int, ...]:
        immediate, operand = _opcode(instruction).immediate, instruction.operand
        return {"n16": (operand,), "high": (HIGH_PAGE + operand,)}.get(immediate, ())

    def high_byte_of_pointer(self, instruction: Instruction) -> int | None:
        return instruction.addresses[-1] if _opcode(instruction).immediate == "n16" else None

    def forget_registers(self, state: State) -> None:
        state.forget(*"abcdehl", *STATUS)

    def pull_return_address(self, state: State) -> None:
        state.destination = state.pull_address()

    def execute(self, instruction: Instruction, state: State, memory: Memory) -> Outcomes:
        opcode = _opcode(instruction)
        name, fields = _parts(opcode.form)
        if name == "stop":
            raise UnboundedError("STOP stops the CPU", instruction.origin)
        if state.stack_moved_by and (opcode.flow in STACK_FLOWS or name == "push"):
            raise UnboundedError(f"this {MOVES_STACK}", state.stack_moved_by.origin)
        if opcode.flow is Flow.SET_STACK:
            _set_stack(instruction, fields[-1], state, memory)
            return [(False, state)]
        outcomes = [(opcode.flow is not Flow.NEXT, state)]
        if instruction.is_conditional:
            outcomes = state.split(*CONDITIONS[fields[0]])
        for taken, each in outcomes:
            cycles = opcode.cycles_taken if taken else opcode.cycles
            each.charge(instruction, cycles, cycles)
            if taken:
                self._transfer(instruction, each)
        if opcode.flow is Flow.NEXT:
            _PlainInstruction(instruction, state, memory).run(name, fields)
        return outcomes

    def _transfer(self, instruction: Instruction, state: State) -> None:
        if instruction.flow is Flow.CALL:
            state.push_address(instruction.addresses.stop)
        elif instruction.flow is Flow.RETURN:
            self.pull_return_address(state)
        elif instruction.flow is Flow.JUMP_INDIRECT:
            state.destination = words(state["h"], state["l"])


def _set_stack(instruction: Instruction, source: str, state: State, memory: Memory) -> None:
    """SP now points away from the stack, unless HL holds the value saved at this depth."""
    state.charge(instruction, instruction.opcode.cycles, instruction.opcode.cycles)
    state.forget(POINTED_AT)
    if source == "n16" and (address := memory.operand_of(instruction)) is not None:
        state[POINTED_AT] = exactly(address)
    if source == "hl" and all(state.pointer_half_in(each) == (each, state.depth) for each in "hl"):
        state.stack_moved_by = None
    else:
        # The pointer was read to be saved, so a store is again assumed to miss the stack.
        state.stack_moved_by, state.stack_is_exposed = instruction, False
        memory.assume(instruction, "no interrupt comes until the stack pointer is put back")


def _opcode(instruction: Instruction) -> Opcode:
    assert isinstance(instruction.opcode, Opcode)
    return instruction.opcode


@cache
def _parts(form: str) -> tuple[str, tuple[str, ...]]:
    name, _, fields = form.partition(" ")
    return name, tuple(fields.split(",")) if fields else ()


class _PlainInstruction:
    """One instruction that does not jump."""

    def __init__(self, instruction: Instruction, state: State, memory: Memory) -> None:
        self.instruction, self.state, self.memory = instruction, state, memory
        self.operand = memory.operand_of(instruction)

    def run(self, name: str, fields: tuple[str, ...]) -> None:
        if name in ("push", "pop"):
            self._stack_pair(name, fields[0])
        elif "sp" in fields or "sp+e8" in fields:
            self._use_stack_pointer(name, fields[0])
        elif fields and fields[0] in PAIRS:
            self._work_on_pair(name, *fields)
        elif name in ("ld", "ldh"):
            self._load(*fields)
        elif name in ("bit", "res", "set"):
            self._operate(f"{name} {fields[0]}", fields[1])
        elif name == "halt":
            self.memory.assume(self.instruction, "this does not trigger the halt bug")
        elif name in EFFECTS:
            self._operate(name, fields[-1] if fields else "a")

    def _addresses(self, field: str) -> Addresses:
        if field == "[c]":
            return words(exactly(0xFF), self.state["c"])
        if field[1:3] in PAIRS:
            return words(self.state[field[1]], self.state[field[2]])
        if self.operand is None:
            return None
        return exactly(self.operand + HIGH_PAGE * (field == "[high]"))

    def _source(self, field: str) -> Operand:
        if field == "n8":
            return ANY_BYTE if self.operand is None else exactly(self.operand)
        return self.memory.read(self.state, self._addresses(field)) if "[" in field else field

    def _target(self, field: str) -> Place:
        if "[" not in field:
            return field
        saved = self.state.saved_pointer
        if saved and field[1:3] in PAIRS and field[1] in saved:
            self.state.stack_is_exposed = True
        return self.memory.write(self.state, self._addresses(field), self.instruction)

    def _load(self, target: str, source: str) -> None:
        self._copy(self._source(source), target)
        if step := MOVING_POINTERS.get(target) or MOVING_POINTERS.get(source):
            self._work_on_pair(step, "hl")

    def _copy(self, operand: Operand, target: str) -> None:
        state = self.state
        if state.saved_pointer and (half := state.pointer_half_in(operand)):
            state.save_pointer_half(self._target(target), half)
        else:
            state[self._target(target)] = state[operand]

    def _operate(self, name: str, field: str) -> None:
        effect = EFFECTS[name]
        source = self._source(field) if OPERAND in effect.sources else field
        target = self._target(field) if OPERAND in effect.targets else field
        effect.apply(self.state, source, target)

    def _work_on_pair(self, name: str, pair: str, other: str = "") -> None:
        state, (high, low) = self.state, tuple(pair)
        if name in STEPS:
            state.apply(STEPS[name], [high, low], [high, low])
        elif name == "add":
            state.apply(operations.add_low, [low, other[1]], [low, "carry"])
            flags = ["subtract", "half", "carry"]
            state.apply(operations.add_high, [high, other[0], "carry"], [high, *flags])
        elif self.operand is None:
            state.forget(high, low)
        else:
            state[high], state[low] = map(exactly, divmod(self.operand, 256))

    def _stack_pair(self, name: str, pair: str) -> None:
        state, (high, low) = self.state, tuple(pair)
        if name == "push":
            state.push(state[high])
            if low == "f":
                state.push_flags(STATUS, exactly(0))
            else:
                state.push(state[low])
            return
        if state.stack_moved_by:
            self._pop_data(high, low)
            return
        if low == "f":
            state.pull_flags(STATUS)
        else:
            state[low] = state.pull()
        state[high] = state.pull()

    def _pop_data(self, high: str, low: str) -> None:
        addresses = self.state.known.pop(POINTED_AT, None)
        if low == "f":
            self.state.forget(*STATUS)
        else:
            self._copy(self.memory.read(self.state, addresses), low)
        self._copy(self.memory.read(self.state, sums(addresses, exactly(1))), high)

    def _use_stack_pointer(self, name: str, target: str) -> None:
        state = self.state
        if target == "sp":
            self._move_stack({"inc": 1, "dec": -1}.get(name, self.operand))
        elif target == "hl":
            for half in "hl":
                self._read_stack_pointer(half, half, is_exact=name == "ld" and self.operand == 0)
        else:
            for offset, half in enumerate("lh"):
                addresses = sums(self._addresses(target), exactly(offset))
                place = self.memory.write(state, addresses, self.instruction)
                self._read_stack_pointer(place, half, is_exact=True)
        state.forget(*STATUS)

    def _read_stack_pointer(self, place: Place, half: str, *, is_exact: bool) -> None:
        state = self.state
        state.forget(place)
        state.stack_is_exposed |= not state.stack_moved_by
        if is_exact and not state.stack_moved_by:
            state.save_pointer_half(place, (half, state.depth))

    def _move_stack(self, distance: int | None) -> None:
        if self.state.stack_moved_by:
            self.state.forget(POINTED_AT)
            return
        if distance is None:
            reason = "this is self-modified, and moves the stack by an amount that is not known"
            raise UnboundedError(reason, self.instruction.origin)
        self.state.push(*[ANY_BYTE] * -distance)
        for _ in range(distance):
            self.state.pull()
