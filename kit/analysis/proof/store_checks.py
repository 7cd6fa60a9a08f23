"""Checks each store and read that could change when an interrupt comes, or what its handler does.

A store passes only if all that it may reach is harmless, or if it is a handler's and the run showed
every address and value that it can write.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence, Set
from itertools import chain, pairwise, product

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.values import Values
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from kit.analysis.proof.accesses import LOCKS_BUS, Accesses
from kit.analysis.proof.interrupt import grouped
from kit.analysis.proof.interrupt_log import InterruptLog
from kit.analysis.proof.skipped_writes import skipping_branches
from kit.analysis.proof.verdict import Remark
from kit.analysis.slack.measure import frame_clocks

CPU_VECTORS = range(0xFFFA, 0x10000)
MAY_INSTALL = "this may install a handler that the run did not have"
MAY_MOVE = "this may hold an interrupt back, or change when it comes"
MAY_CLEAR = "this may clear a request before its interrupt is taken"
MAY_RETIME = "this may change the timing of the display or of the CPU"
IN_LIST = "this may change the display list, which places the interrupts and takes the CPU's time"
MAY_MISS = "its address may vary, so it may miss a register or vector that the timing depends on"
SKIPS = "this branch always went one way, and the other leaves out a write or a read that is needed"


class StoreChecker:
    """The checks differ for a maskable source and an unmaskable one."""

    def __init__(
        self,
        log: InterruptLog,
        accesses: Accesses,
        code: tuple[Sequence[Instruction], Sequence[Instruction]],
        values_of: Callable[[Instruction], Values],
        *,
        is_maskable: bool,
    ) -> None:
        """`code` is what the main program can reach, and what the handlers can."""
        self.log, self.accesses, self.summary = log, accesses, accesses.summary
        self.machine = machine = log.model.interrupt_facts
        self.main, self.handlers = code
        self._values_of, self._is_maskable = values_of, is_maskable
        self._stores = [each for each in chain(*code) if each in self.summary.every_store]
        self._written: dict[Location, set[tuple[int, int]]] = defaultdict(set)
        for write in chain(*(each.accesses for each in log.interrupts)):
            if write.value is not None:
                self._written[write.location].add((write.address, write.value))
        mirrored = accesses.mirrored
        self.counts = mirrored(machine.timer_counts if is_maskable else ())
        self.clearing = mirrored(
            address for each in log.by_source for address in machine.clearing.get(each, ())
        )
        self.reasons = self._reasons()  # for each address that affects timing, what a write may do
        self.registers = self.reasons.keys() - log.display.program
        self.shadows = {each for at in self.registers for each in log.shadows.get(at, ())}
        self.vectors = self._vectors()
        self._code = {
            at: each.location.at(at)
            for each in chain(*code)
            for at in each.addresses
            if at not in self.summary.code.map.cartridge
            if each.location.at(at) not in self.summary.patched
        }

    def _reasons(self) -> dict[int, str]:
        machine, mirrored, model = self.machine, self.accesses.mirrored, self.log.model
        unknown = "this writes to {}, whose effect on timing is not known"
        reasons = {
            at: unknown.format(model.register_name(at) or f"${at:04X}")
            for at in set(chain(*self.summary.code.map.chips)) - self._harmless()
        }
        maskable = [
            (machine.flags, MAY_CLEAR),
            ([*machine.controls, *machine.timer_counts], MAY_MOVE),
        ]
        for addresses, text in maskable:
            for at in mirrored(addresses):
                reasons.pop(at, None)
                reasons |= {at: text} if self._is_maskable else {}
        reasons |= dict.fromkeys(mirrored(machine.unmaskable_controls), MAY_MOVE)
        selectors = [port.selector for port in machine.ports.values()]
        timing = mirrored([*machine.timing, *selectors]) - self._harmless_ports()
        reasons |= dict.fromkeys(timing, MAY_RETIME)
        return reasons | dict.fromkeys(self.log.display.program, IN_LIST)

    def _harmless(self) -> set[int]:
        """The registers that change no timing, and those whose effect is bounded elsewhere."""
        machine = self.machine
        counted = chain(machine.line_waits, *machine.lengthening, *machine.switches)
        limited = (
            at for at, values in machine.harmless_values.items() if self._gets_only(at, values)
        )
        return (
            self.accesses.mirrored([*machine.harmless, *counted, *limited]) | self._harmless_ports()
        )

    def _harmless_ports(self) -> set[int]:
        """The data ports that only reach harmless registers, with the selectors that are safe."""
        found: list[int] = []
        for address, (selector, harmless) in self.machine.ports.items():
            is_set = bool(self.accesses.mirrored([selector]) & self.log.written.keys())
            is_limited = self._gets_only(
                selector, self.machine.harmless_values.get(selector, range(256))
            )
            if is_set and self._gets_only(selector, harmless):
                found += [address, selector]
            elif is_limited and not self._stores_to(address):
                found.append(selector)
        return self.accesses.mirrored(found)

    def _stores_to(self, address: int) -> list[Instruction]:
        mirrors = self.accesses.mirrored([address])
        return [each for each in self._stores if self.accesses.writes(each, mirrors)]

    def _gets_only(self, address: int, values: Collection[int]) -> bool:
        return all(self._values_of(each) <= set(values) for each in self._stores_to(address))

    def _vectors(self) -> set[int]:
        """The CPU's vectors, the system's, and those through which a handler jumps."""
        summary = self.summary
        found = {*summary.code.map.vectors, *(CPU_VECTORS if summary.cpu.has_stack_page else ())}
        for jump in self.handlers:
            if jump.flow is Flow.JUMP_INDIRECT and not summary.holds_old_vector(jump.operand):
                found.update(summary.cpu.variables_of(jump))
        return found

    def doubts(self) -> Iterator[Remark]:
        for code, is_main in (self.main, True), (self.handlers, False):
            for each in code:
                is_seen = not is_main and each.location in self.log.handler_code
                check = self._about_seen if is_seen else self._about_unseen
                if text := self._about_any(each) or check(each):
                    yield Remark(each.origin, text)
        counted = {each.location for each in self.main}
        for address, location in self.log.main_writes.items():  # some are through pointers
            if location in counted and address in self.reasons:
                yield Remark(self.summary.code.program.source_at(location), self.reasons[address])
        yield from self._about_banks()
        yield from self._about_handler_state()
        essential = self.registers | self.vectors | self.clearing
        skipping = skipping_branches(self.log, self.summary, self.handlers, essential)
        yield from (Remark(each.origin, SKIPS) for each in skipping)
        yield from self._about_addresses(essential)

    def _about_addresses(self, essential: Set[int]) -> Iterator[Remark]:
        """An access that the timing depends on must always go to the same address."""
        accesses = chain(*(each.accesses for each in self.log.interrupts))
        needed = {each.location for each in accesses if each.address in essential}
        for each in self.handlers:
            if each.location in needed and self._may_vary(each):
                yield Remark(each.origin, MAY_MISS)

    def _may_vary(self, access: Instruction) -> bool:
        """A patched operand, or an indexed read. An indexed store is checked with its values."""
        operands = {
            at for at in access.addresses[1:] if access.location.at(at) in self.summary.patched
        }
        if any(self.accesses.writes(each, operands) for each in self._stores):
            return True
        return (
            access not in self.summary.every_store
            and len(self.summary.cpu.variables_of(access)) != 1
        )

    def _about_any(self, instruction: Instruction) -> str | None:
        reached = self.accesses.reached
        if self.accesses.writes_anywhere(instruction):
            return "it is not known where this writes, so it may reach the interrupts' controls"
        if reached(instruction, self.shadows):
            return "the operating system copies this to a register that sets the timing"
        if reached(instruction, self.accesses.mirrored(self.machine.transfers)):
            return "this may start a transfer, which stops the CPU for a time that is not known"
        for at in sorted(reached(instruction, self._code.keys())):
            if self._code[at] in self.summary.code.written_by(instruction.location, at):
                place = self.summary.code.program.describe(self._code[at])
                return f"this may reach as far as the code at {place}, and change it"
        return None

    def _about_unseen(self, instruction: Instruction) -> str | None:
        """For the main program, which may run at any time, and for handler code that never ran."""
        if reached := self.accesses.reached(instruction, self.reasons.keys()):
            return self.reasons[min(reached, key=lambda at: (self.reasons[at] != MAY_MOVE, at))]
        if self.accesses.touches(instruction, self.clearing):
            return MAY_CLEAR
        if self.accesses.writes(instruction, self.accesses.mirrored(self.machine.bus_locks)):
            return LOCKS_BUS
        return MAY_INSTALL if self.accesses.writes(instruction, self.vectors) else None

    def _about_seen(self, store: Instruction) -> str | None:
        """For a handler's instruction that ran, and so has shown some of what it can write."""
        if store not in self.summary.every_store:
            return None
        values, interrupts = self._values_of(store), self.log.interrupts
        if len(values) > 1 and self.accesses.writes(store, self.counts):
            return "this may give a timer a count that the run did not have"
        if reached := self._with_new_values(store, values):
            return f"{self.reasons[min(reached)]}, by a value that the run did not have"
        is_shown = len(grouped(interrupts)) > len(self.log.by_source)
        is_shown &= len(values) <= len({each.entry for each in interrupts})
        may_vary = len(values) > 1 and not is_shown
        return MAY_INSTALL if may_vary and self.accesses.writes(store, self.vectors) else None

    def _with_new_values(self, store: Instruction, values: Values) -> set[int]:
        """The timing addresses to which a store may write something that it did not in the run."""
        reached, written = (
            self.accesses.reached(store, self.reasons.keys()),
            self._written[store.location],
        )
        if self._acknowledges(values, written):
            values = frozenset(value for _, value in written)
        is_free = self.accesses.mirrored(self.machine.strobes) | self._harmlessly_selected(store)
        unseen = {
            at for at, value in product(reached - is_free, values) if (at, value) not in written
        }
        return unseen | (reached - {at for at, _ in written})

    def _acknowledges(self, values: Values, written: Set[tuple[int, int]]) -> bool:
        """Whether every value clears the flags that the run did.

        Others are checked in `Blocking`.
        """
        bits, flags = self.machine.flag_bits, self.accesses.mirrored(self.machine.flags)
        if not bits or any(at not in flags for at, _ in written):
            return False
        return all(any(seen & bits & ~value == 0 for _, seen in written) for value in values)

    def _harmlessly_selected(self, store: Instruction) -> set[int]:
        """The ports whose selector the same interrupt had always set to a harmless register."""
        found = set()
        for address, (selector, harmless) in self.machine.ports.items():
            selectors, choices = self.accesses.mirrored([selector]), set[int | None]()
            for interrupt in self.log.interrupts:
                choice = None
                for access in interrupt.accesses:
                    choice = access.value if access.address in selectors else choice
                    choices |= {choice} if access.location == store.location else set()
            found |= self.accesses.mirrored([address] if choices <= set(harmless) else [])
        return found

    def _about_banks(self) -> Iterator[Remark]:
        """Bank switches outside a banked handler. The bounds follow those inside it."""
        text = "this may switch out the bank that a handler's code is in"
        for switch, window in self.machine.switches.items():
            if any(each.location.address in window for each in self.handlers):
                addresses = frozenset(switch)
                selects = [each for each in self._stores if self.accesses.writes(each, addresses)]
                if set(selects).isdisjoint(self.handlers):
                    yield from (Remark(each.origin, text) for each in selects)

    def _about_handler_state(self) -> Iterator[Remark]:
        """Stores to the variables by which a handler counts its interrupts within a frame."""
        text = "this changes a variable by which a handler may keep its place in the frame"
        code, stores, kept = self.summary.code, self.summary.every_store, set[int]()
        half = frame_clocks(self.log.model) // 2 + 1  # of two in a frame, one follows so soon
        for own in self.log.by_source.values():
            if any(
                second.request.clock - first.request.clock < half for first, second in pairwise(own)
            ):
                ran = {at for each in own for at in each.locations.tolist()}
                read, written = set[int](), set[int]()
                for each in filter(None, map(code.at, map(Location.unpack, ran))):
                    (written if each in stores else read).update(
                        self.summary.cpu.variables_of(each)
                    )
                kept |= (read & written).difference(*code.map.chips)
        unseen = (each for each in self.handlers if each.location not in self.log.handler_code)
        for each in chain(self.main, unseen):
            if self.accesses.writes(each, kept):
                yield Remark(each.origin, text)

    def lengthenings(self) -> Iterator[tuple[Instruction, int]]:
        """Stores that can make a line take longer to draw than in the run, with the most clocks."""
        locks = self.accesses.mirrored(self.machine.bus_locks)
        for addresses, clocks in self.machine.lengthening.items():
            for store in self._stores:
                reached = self.accesses.reached(store, frozenset(addresses))
                possible = set(product(reached, self._values_of(store)))
                if reached & locks or not possible <= self._written[store.location]:
                    yield store, clocks
                    break
