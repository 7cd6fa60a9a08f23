"""What a read is known to give, and what a write may change."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass

from beamkit_asm.bounds.code import Code, Instruction, UnboundedError
from beamkit_asm.bounds.copied_code import HIGH_RAM
from beamkit_asm.bounds.state import BANK, UNTRACKED, Operand, Place, State
from beamkit_asm.bounds.values import ANY_BYTE, Addresses, only
from beamkit_asm.diagnostics import first_few
from beamkit_asm.location import Location
from beamkit_asm.source import Origin

# An address that comes from an SM83's SP is never known at all.
STACK_PAGE = frozenset(range(0x100, 0x200))
FEW_ADDRESSES = 16  # a store with no more possible addresses is followed to each of them
MOST_NAMED = 6
MOST_PLACES = 128  # remembering a whole screen would slow every branch


@dataclass
class Memory:
    code: Code
    variables: Set[int] = frozenset()  # the addresses that instructions use with no index
    patched: Set[Location] = frozenset()  # the bytes of instructions that the program writes to
    # Whether an interrupt handler certainly writes to an address, and whether one possibly does.
    is_shared: Callable[[int], bool] = frozenset[int]().__contains__
    may_be_shared: Callable[[int], bool] = frozenset[int]().__contains__
    # Whether variables are assumed to survive system calls, stores to unknown addresses, and
    # code that is only possibly a handler.
    is_optimistic: bool = False

    def __post_init__(self) -> None:
        self.map = self.code.program.memory_map
        self._known_as_data: set[int] = set()
        # What the bound depends on so far:
        self.assumed: dict[tuple[Origin, str], None] = {}
        self.relied_on: set[int] = set()  # the variables that were read while they were known
        self.uses_banks = False
        self.written: dict[Instruction, set[int] | None] = {}  # None if a store may go anywhere
        self.near_stack: dict[Instruction, Addresses] = {}  # stores that are assumed to miss it
        self.near_mapper: dict[Instruction, None] = {}

    def assume(self, instruction: Instruction, text: str) -> None:
        self.assumed[instruction.origin, text] = None

    def assume_targets(
        self, jump: Instruction, targets: Iterable[Location | None]
    ) -> list[Location | None]:
        """Notes the assumption, and gives the targets in order. None is the operating system."""
        found, program = sorted(targets, key=lambda each: each or Location(-1)), self.code.program
        names = [(each and (program.label_at(each) or str(each))) or "the system" for each in found]
        self.assume(jump, f"this goes only to {first_few(names, MOST_NAMED)}")
        return found

    def is_volatile(self, address: int) -> bool:
        """Whether a chip, the system or an interrupt may change the byte at an address."""
        if self.is_shared(address) or any(address in each for each in self.map.chips):
            return True
        areas = *self.map.plain, self.map.cartridge, *self.map.banked_ram
        is_programs = any(address in each for each in areas)
        return not is_programs and not self.code.program.indexes_at(Location(address))

    def operand_of(self, instruction: Instruction) -> int | None:
        """The instruction's operand, or None if the program patches it."""
        if not self.patched or self.patched.isdisjoint(
            map(instruction.location.at, instruction.addresses[1:])
        ):
            return instruction.operand
        return None

    def read(self, state: State, addresses: Addresses) -> Operand:
        """The place that is read, if it is one, or else the values that the read may give."""
        if addresses is None:
            return ANY_BYTE
        address = only(addresses)
        if address is not None:
            if address in state.known:
                self.relied_on.add(address)
                return address
            if not self.may_be_shared(address) and self._is_tracked(state, address):
                return address
        if min(addresses) in self.map.cartridge:
            values = self.code.bytes_in_rom(addresses, only(state[BANK]))
            self.uses_banks |= bool(values) and self.code.is_in_one_of_the_rom_banks(max(addresses))
            return values or ANY_BYTE
        if not state.known.keys() >= addresses:
            return ANY_BYTE
        self.relied_on |= addresses
        return frozenset().union(*map(state.known.__getitem__, addresses))

    def write(self, state: State, addresses: Addresses, instruction: Instruction) -> Place:
        """Gives the place for the stored value, and forgets all else that the write may change."""
        address = only(addresses)
        if addresses is None:
            self.written[instruction] = None
        elif (written := self.written.setdefault(instruction, set())) is not None:
            written |= addresses
        if state.stack and (addresses is None or not addresses.isdisjoint(STACK_PAGE)):
            if state.stack_is_exposed and address is None:
                state.stack = (ANY_BYTE,) * len(state.stack)
            elif self.near_stack.get(instruction, ANY_BYTE) is not None:
                self.near_stack[instruction] = addresses
        if address is not None:
            return self._write_to(state, address, instruction)
        if addresses is None and BANK in state.known and len(self.code.rom_banks) > 1:
            self.near_mapper[instruction] = None
        if addresses is not None and len(addresses) <= FEW_ADDRESSES:
            state.forget(*[self._write_to(state, each, instruction) for each in addresses])
        else:
            self.forget_overwritten(state, addresses, instruction)
            if addresses is not None and min(addresses) in self.map.cartridge:
                state.forget(BANK)
        return UNTRACKED

    def forget_overwritten(
        self, state: State, addresses: Addresses, instruction: Instruction
    ) -> None:
        at_risk = [
            place
            for place in state.known
            if isinstance(place, int) and (addresses is None or place in addresses)
        ]
        spared = self.variables & set(at_risk) if self.is_optimistic else frozenset()
        if spared:
            self.assume(instruction, "this does not overwrite the routine's variables")
        state.forget(*[place for place in at_risk if place not in spared])
        state.table = state.columns = None

    def _write_to(self, state: State, address: int, instruction: Instruction) -> Place:
        if address in self.map.bank_select:
            return BANK
        if address in self.map.cartridge:
            # The other registers of a mapper may hold more bits of the bank's number.
            is_near = self.map.bank_select.start <= address < self.map.switched.start
            if is_near or max(self.code.rom_banks, default=0) > 0x1F:
                state.forget(BANK)
            return UNTRACKED
        if address in self.map.echo:
            address += self.map.plain[0].start - self.map.echo.start
        # The DMA routine is copied to high RAM, so a write there is not self-modification.
        is_high_ram = bool(self.map.cartridge) and address in HIGH_RAM
        if address not in self._known_as_data and not is_high_ram:
            self._refuse_patch(address, instruction)
        if not self._is_tracked(state, address):
            state.forget(address)
            return UNTRACKED
        if self.may_be_shared(address):
            self.assume(instruction, f"no interrupt changes ${address:04X} while the routine runs")
        return address

    def _refuse_patch(self, address: int, instruction: Instruction) -> None:
        for location in self.code.targets_of_store(instruction, address):
            if location not in self.patched and self.code.is_instruction(location):
                place = self.code.program.describe(location)
                reason = f"this is self-modifying: it writes to {place}"
                raise UnboundedError(reason, instruction.origin)
        if not self.map.ram_window(address):
            self._known_as_data.add(address)

    def _is_tracked(self, state: State, address: int) -> bool:
        if address in state.known:
            return True
        has_room = address in self.variables or len(state.known) < MOST_PLACES
        if not has_room or self.is_shared(address):
            return False
        is_trusted = self.is_optimistic or not self.may_be_shared(address)
        return is_trusted and any(address in each for each in self.map.plain)
