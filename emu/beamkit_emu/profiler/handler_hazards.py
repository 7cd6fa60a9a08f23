"""The hazards of interrupt handlers. Only an interrupt that reaches the program can have any."""

from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Event, Kind
from beamkit_emu.profiler.state import NONE, Call, Profiler, add_finding, innermost_interrupt
from beamkit_emu.state import NEVER


@hot
def begin(profiler: Profiler, call: Call, event: Event) -> None:
    call.registers, call.banks, call.system = event.registers, event.banks, profiler.system
    call.first_handler = call.latest = NONE
    call.has_waited = call.is_overrun = False


@cold
def report(profiler: Profiler, call: Call, event: Event, kind: Kind, value: int) -> None:
    """The finding's `registers` field is used for the address that the CPU went on to."""
    if call.first_handler != NONE:
        culprit = call.first_handler if kind == Kind.OVERRUN else call.latest
        finding = add_finding(profiler, event, kind, culprit, value)
        finding.address, finding.registers = call.first_handler, event.address


@hot
def served_source(call: Call) -> int:
    return call.oldest.source if call.acknowledged.raised == NEVER else call.acknowledged.source


@hot
def changed_bytes(difference: int) -> int:
    changed = 0
    for byte in range(8):
        changed |= (difference >> 8 * byte & 0xFF != 0) << byte
    return changed


@cold
def check_return(profiler: Profiler, call: Call, event: Event) -> None:
    if call.registers != event.registers:
        report(profiler, call, event, Kind.CLOBBER, changed_bytes(call.registers ^ event.registers))
    if call.banks != event.banks:
        report(profiler, call, event, Kind.BANK_CHANGED, changed_bytes(call.banks ^ event.banks))
    if call.acknowledged.raised == NEVER and call.oldest.raised != NEVER:
        report(profiler, call, event, Kind.UNACKNOWLEDGED, call.oldest.source)
    elif call.is_overrun:
        report(profiler, call, event, Kind.OVERRUN, served_source(call))


@cold
def check_request(profiler: Profiler, event: Event) -> None:
    """A handler overruns only if it took most of the time since its own request.

    One that halts is waiting for the next request, and one that clears it did not want it.
    """
    call = innermost_interrupt(profiler)
    if not profiler.nesting or call.oldest.raised == NEVER or event.value != served_source(call):
        return
    raised = call.oldest.raised if call.acknowledged.raised == NEVER else call.acknowledged.raised
    own_clocks = event.clock - call.entered - (profiler.system - call.system)
    is_to_blame = 2 * own_clocks > event.clock - raised and not call.has_waited
    call.is_overrun = is_to_blame and event.kind == Kind.REQUEST
    if is_to_blame and event.kind == Kind.REPEAT:
        report(profiler, call, event, Kind.OVERRUN, event.value)


@hot
def check_nesting(profiler: Profiler, event: Event) -> None:
    call = innermost_interrupt(profiler)
    if profiler.nesting and call.is_overrun and not call.has_waited:
        report(profiler, call, event, Kind.OVERRUN, served_source(call))
    call.is_overrun = False
