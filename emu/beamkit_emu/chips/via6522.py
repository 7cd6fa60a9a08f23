"""The 6522 Versatile Interface Adapter: two ports, two timers and an interrupt flag register.

Time is counted in halves of the chip's clock, because a timer raises its flag in mid-cycle.
Accesses come at the ends of cycles, so `now` is even for them. Call `catch_up` before one.

Not emulated: the shift register, input latching, CA2 as an output, and CB2's handshakes.
"""

from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import NEVER

ORB, ORA, DDRB, DDRA, T1CL, T1CH, T1LL, T1LH = range(8)
T2CL, T2CH, SR, ACR, PCR, IFR, IER, ORA_NO_HANDSHAKE = range(8, 16)
REGISTER_NAMES = "ORB ORA DDRB DDRA T1CL T1CH T1LL T1LH T2CL T2CH SR ACR PCR IFR IER ORA_NH".split()

# Bits of IFR and IER.
CA2, CA1, SHIFTED, CB2, CB1, T2, T1, ANY = (1 << bit for bit in range(8))
SOURCE_NAMES = "CA2 CA1 SR CB2 CB1 T2 T1".split()

# Bits of ACR.
LATCH_AND_SHIFT_MODES = 0x1F
T2_COUNTS_PULSES = 0x20
T1_RUNS_FREE = 0x40
T1_DRIVES_PB7 = 0x80

# Bits of PCR. Port B's are four places higher.
CA1_RISING = 0x01
CA2_INDEPENDENT = 0x02
CA2_RISING = 0x04
CA2_OUTPUT = 0x08

PB6 = 0x40
PB7 = 0x80


class Timer:
    latch: int
    underflow: int  # when the counter next passes from 0 to $FFFF, or last did
    armed: bool  # that underflow will raise the flag


class Via:
    ora: int
    orb: int
    ddra: int
    ddrb: int
    sr: int
    acr: int
    pcr: int
    ifr: int
    ier: int
    input_a: int  # the levels that the outside world puts on the ports
    input_b: int
    t1: Timer
    t1_reloading: bool  # for the one cycle in which T1 reads $FFFF
    t1_output: int  # PB7 or 0
    t2: Timer
    t2_pulses: int  # T2's counter while it counts pulses instead of time
    repeated: int  # flags that were raised again before they had been cleared
    fresh_flags: int  # raised at `raised_at`: they win over a clear in the same cycle
    raised_at: int
    ca1_raised_at: int  # an access that ends at this very moment misses the flag


def power_on(via: Via) -> None:
    via.input_a = via.input_b = 0xFF
    via.t1.latch = via.t2.latch = 0xFFFF
    via.t1.underflow = via.t2.underflow = 2 * 0xFFFF + 1
    via.t1_output = PB7


@hot
def requests(via: Via) -> int:
    return via.ifr & via.ier


@hot
def take_repeats(via: Via) -> int:
    repeats, via.repeated = via.repeated & via.ier, 0
    return repeats


@hot
def port_a(via: Via) -> int:
    """Port A's outputs are weak, so the outside world can pull any pin low."""
    return (via.ora | ~via.ddra) & via.input_a


@hot
def port_b(via: Via) -> int:
    pins = via.orb & via.ddrb | via.input_b & ~via.ddrb
    return pins & ~PB7 | via.t1_output if via.acr & T1_DRIVES_PB7 else pins


@hot
def signal_ca1(via: Via, rising: bool, now: int) -> None:
    if rising == (via.pcr & CA1_RISING != 0):
        via.repeated |= via.ifr & CA1
        via.ca1_raised_at = via.ca1_raised_at if via.ifr & CA1 else now
        via.ifr |= CA1


@hot
def flags_seen(via: Via, now: int) -> int:
    return via.ifr & ~CA1 if now == via.ca1_raised_at else via.ifr


@hot
def signal_ca2(via: Via, rising: bool) -> None:
    if not via.pcr & CA2_OUTPUT and rising == (via.pcr & CA2_RISING != 0):
        via.ifr |= CA2


@hot
def holds_cb2_low(via: Via) -> bool:
    return via.pcr >> 5 == 0b110


@hot
def signal_cb1(via: Via, rising: bool) -> None:
    if rising == (via.pcr >> 4 & CA1_RISING != 0):
        via.ifr |= CB1


@hot
def next_event(via: Via) -> int:
    """When a timer might next request an interrupt."""
    return next_time_out(via, via.ier & ~via.ifr)


@hot
def next_time_out(via: Via, wanted: int) -> int:
    due = NEVER
    if via.t1.armed and wanted & T1:
        due = via.t1.underflow + (2 if via.t1_reloading else 0)
    if via.t2.armed and wanted & T2 and not via.acr & T2_COUNTS_PULSES:
        due = min(due, via.t2.underflow)
    return due


@hot
def steady_until(via: Via, register: int, now: int) -> int:
    """Until when the timers let a read give the same byte. 0 if the read has an effect."""
    if register == T1CL or register == T2CL or now == via.ca1_raised_at:
        return 0
    if register == T1CH:
        return min(via.t1.underflow, now + 2 * (counter(via.t1, now) & 0xFF))
    if register == T2CH:
        return now + 2 * (counter(via.t2, now) & 0xFF)
    if register <= ORA and via.ifr & handshake_flags(via, register):
        return 0
    return next_time_out(via, T1 | T2)


@hot
def catch_up(via: Via, now: int) -> None:
    if now >= via.t1.underflow or (via.t2.armed and now >= via.t2.underflow):
        run_timers(via, now)


@cold
def run_timers(via: Via, now: int) -> None:
    t1, t2 = via.t1, via.t2
    while now >= t1.underflow:
        if not via.t1_reloading:
            via.t1_reloading = True
            if t1.armed:
                time_out(via, T1, t1.underflow)
                via.t1_output ^= PB7
                t1.armed = via.acr & T1_RUNS_FREE != 0
        if now < t1.underflow + 2:
            break
        # T1 reloads even in one-shot mode, so its period is always the latch + 2.
        via.t1_reloading = False
        period = 2 * (t1.latch + 2)
        # Two periods leave PB7 as it was, and only the last few leave any other trace.
        t1.underflow += period + 2 * period * max((now - t1.underflow) // (2 * period) - 2, 0)
    if t2.armed and now >= t2.underflow and not via.acr & T2_COUNTS_PULSES:
        t2.armed = False
        time_out(via, T2, t2.underflow)


@hot
def time_out(via: Via, flag: int, when: int) -> None:
    via.repeated |= requests(via) & flag
    via.ifr |= flag
    if when > via.raised_at:
        via.raised_at, via.fresh_flags = when, flag
    elif when == via.raised_at:
        via.fresh_flags |= flag


@hot
def clear_flags(via: Via, flags: int, now: int) -> None:
    protected = via.fresh_flags if now == via.raised_at + 1 else 0
    via.ifr &= ~(flags & flags_seen(via, now) & ~protected)


@hot
def counter(timer: Timer, now: int) -> int:
    return (timer.underflow - 1 - now) >> 1 & 0xFFFF


@hot
def t2_counter(via: Via, now: int) -> int:
    return via.t2_pulses if via.acr & T2_COUNTS_PULSES else counter(via.t2, now)


@hot
def start(timer: Timer, count: int, now: int) -> None:
    """The counter holds `count` for the next cycle, and underflows count + 1.5 cycles from now."""
    timer.underflow = now + 2 * count + 3


@hot
def handshake_flags(via: Via, register: int) -> int:
    """The flags that an access to a port clears."""
    control = via.pcr if register == ORA else via.pcr >> 4
    independent = control & (CA2_OUTPUT | CA2_INDEPENDENT) == CA2_INDEPENDENT
    flags = CA1 if independent else CA1 | CA2
    return flags if register == ORA else flags << 3


@hot
def peek(via: Via, register: int, now: int) -> int:
    """What a read would give, without what a read does."""
    if register == IFR:
        flags = flags_seen(via, now)
        return flags | ANY if flags & via.ier else flags
    if register == IER:
        return via.ier | ANY
    if register == ORB:
        return port_b(via)
    if register == DDRB:
        return via.ddrb
    if register == DDRA:
        return via.ddra
    if register == T1CL:
        return counter(via.t1, now) & 0xFF
    if register == T1CH:
        return counter(via.t1, now) >> 8
    if register == T1LL:
        return via.t1.latch & 0xFF
    if register == T1LH:
        return via.t1.latch >> 8
    if register == T2CL:
        return t2_counter(via, now) & 0xFF
    if register == T2CH:
        return t2_counter(via, now) >> 8
    if register == SR:
        return via.sr
    if register == ACR:
        return via.acr
    return via.pcr if register == PCR else port_a(via)


@hot
def read(via: Via, register: int, now: int) -> int:
    if register == T1CL:
        clear_flags(via, T1, now)
    elif register == T2CL:
        clear_flags(via, T2, now)
    elif register == ORA or register == ORB:
        clear_flags(via, handshake_flags(via, register), now)
    return peek(via, register, now)


@hot
def write(via: Via, register: int, value: int, now: int) -> None:
    if T1CL <= register <= T2CH:
        write_timer(via, register, value, now)
    elif register <= DDRA or register == ORA_NO_HANDSHAKE:
        write_port(via, register, value, now)
    elif register == SR:
        via.sr = value
    elif register == ACR:
        write_acr(via, value, now)
    elif register == PCR:
        via.pcr = value
    elif register == IFR:
        clear_flags(via, value, now)
    elif value & ANY:
        via.ier |= value & ~ANY
    else:
        via.ier &= ~value


@hot
def write_timer(via: Via, register: int, value: int, now: int) -> None:
    timer, flag = (via.t1, T1) if register < T2CL else (via.t2, T2)
    if register & 1 == 0:  # a low byte waits in the latch
        timer.latch = timer.latch & 0xFF00 | value
        return
    timer.latch = value << 8 | timer.latch & 0xFF
    clear_flags(via, flag, now)
    if register != T1LH:
        start(timer, timer.latch, now)
        timer.armed = True
    if register == T1CH:
        via.t1_reloading = False
        via.t1_output = 0
    elif register == T2CH:
        via.t2_pulses = timer.latch


@hot
def write_port(via: Via, register: int, value: int, now: int) -> None:
    before = port_b(via)
    if register == ORB:
        via.orb = value
    elif register == DDRB:
        via.ddrb = value
    elif register == DDRA:
        via.ddra = value
    else:
        via.ora = value
    if register == ORA or register == ORB:
        clear_flags(via, handshake_flags(via, register), now)
    if via.acr & T2_COUNTS_PULSES and before & ~port_b(via) & PB6:
        via.t2_pulses = (via.t2_pulses - 1) & 0xFFFF
        if via.t2_pulses == 0 and via.t2.armed:
            via.t2.armed = False
            via.ifr |= T2


@hot
def write_acr(via: Via, value: int, now: int) -> None:
    if via.t1_reloading and not value & T1_RUNS_FREE:
        via.t1.armed = False  # T1 runs on only if the bit is set all through its underflow
    # T2 changes what it counts one cycle after the write.
    if value & ~via.acr & T2_COUNTS_PULSES:
        via.t2_pulses = counter(via.t2, now + 2)
    elif via.acr & ~value & T2_COUNTS_PULSES:
        start(via.t2, via.t2_pulses, now)
    via.acr = value
