"""The two VIAs: what is wired to their ports, and the IRQ line that they share."""

from beamkit_emu.chips import bbc_keyboard, monitor, sn76489, via6522
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.registers import IRQ, NMI
from beamkit_emu.events import Kind
from beamkit_emu.machines.bbc import pins
from beamkit_emu.machines.bbc.board import (
    KEYBOARD_SCANS_ITSELF,
    SCREEN_SIZE_SHIFT,
    SOUND_DISABLED,
    Board,
)
from beamkit_emu.state import NEVER
from beamkit_emu.tracing.log import change_requests, log_hazard, log_repeats

KEY_PRESSED = 0x80  # on port A
USER_VIA_SHIFT = 8  # where the User VIA's bits are in `System.requests`
NMI_SOURCE = 15


@hot
def update_latch(m: Board) -> None:
    """Port B's low three bits pick one of the latch's outputs, and bit 3 is its new level."""
    port = via6522.port_b(m.system_via)
    m.latch = m.latch & ~(1 << (port & 7)) | (port >> 3 & 1) << (port & 7)


@hot
def picks_screen_size(m: Board, orb: int) -> bool:
    """Whether a write to port B sets one of the latch's two bits for the screen's size."""
    return (orb | ~m.system_via.ddrb) & 6 == SCREEN_SIZE_SHIFT


@hot
def update_sound(m: Board) -> None:
    """Port A is the sound chip's data bus, and the latch has its write enable."""
    chip, is_enabled = m.sound, not m.latch & SOUND_DISABLED
    if is_enabled or chip.is_enabled:
        sn76489.finish_loading(chip, m.sound_log, m.clock)
        if chip.loads_at != NEVER and not is_enabled:
            pulse = m.clock + sn76489.LOAD_CLOCKS - chip.loads_at
            log_hazard(m, Kind.SHORT_PULSE, 0, 0, pulse)
        sn76489.set_pins(chip, is_enabled, via6522.port_a(m.system_via), m.clock)


@cold
def update_keyboard(m: Board) -> None:
    via = m.system_via
    via.input_a = 0xFF
    if m.latch & KEYBOARD_SCANS_ITSELF:
        # The counter runs at 1 MHz and pulses CA2 each time that it passes a pressed key.
        if m.clock >= m.keyboard_due:
            via6522.signal_ca2(via, True)
            via6522.signal_ca2(via, False)
        m.keyboard_line = False
        due = 2 * bbc_keyboard.next_scan_hit(m.keyboard, m.clock >> 1)
        m.keyboard_due = NEVER if via.ifr & via6522.CA2 else due
        return
    key = via6522.port_a(via)
    if not bbc_keyboard.is_pressed(m.keyboard, key):
        via.input_a &= ~KEY_PRESSED
    if bbc_keyboard.column_interrupts(m.keyboard, key) != m.keyboard_line:
        m.keyboard_line = not m.keyboard_line
        via6522.signal_ca2(via, m.keyboard_line)
    m.keyboard_due = NEVER


@hot
def update_requests(m: Board) -> None:
    if m.system_via.repeated | m.user_via.repeated:
        user = via6522.take_repeats(m.user_via)
        log_repeats(m, via6522.take_repeats(m.system_via) | user << USER_VIA_SHIFT)
    requests = via6522.requests(m.system_via) | via6522.requests(m.user_via) << USER_VIA_SHIFT
    requests |= m.other_requests
    if requests != m.requests:
        change_requests(m, requests, m.clock)


@hot
def irq_line(m: Board) -> int:
    return IRQ if m.requests & ~(1 << NMI_SOURCE) else 0


@hot
def pass_irq_to_cpu(m: Board) -> None:
    """Called a clock after the line changes, since the CPU cannot sample it on the same clock."""
    m.cpu.inputs = m.cpu.inputs & NMI | irq_line(m)


@hot
def next_event(m: Board) -> int:
    if m.cpu.inputs & IRQ != irq_line(m):
        return m.clock + 1
    timers = min(via6522.next_event(m.system_via), via6522.next_event(m.user_via))
    return min(timers, other_chips_due(m))


@hot
def line_before_repeated_request(m: Board) -> int:
    """A line before a pending timer next runs out.

    That is logged as a repeat when the next line starts, so the video must wake by then.
    """
    system = via6522.next_time_out(m.system_via, via6522.requests(m.system_via))
    user = via6522.next_time_out(m.user_via, via6522.requests(m.user_via))
    return min(system, user) - monitor.LINE_CLOCKS


@hot
def other_chips_due(m: Board) -> int:
    return min(m.keyboard_due, pins.other_chips_due(m))
