"""What is at each address of the Model B's three pages of I/O. `sideways` has the RAM and ROM."""

from beamkit_emu.chips import crtc6845, via6522, video_ula
from beamkit_emu.compiler import cold, hot, pin
from beamkit_emu.machines import sideways
from beamkit_emu.machines.bbc import peripherals, tears
from beamkit_emu.machines.bbc.board import Board, Unemulated
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.checks import report_tear

IO_START = sideways.IO_START  # FRED and JIM, the expansion bus
CRTC = 0xFE00  # SHEILA, the board's own chips
SERIAL, SERIAL_DATA = 0xFE08, 0xFE09
VIDEO_ULA = 0xFE20
ROM_SELECT = 0xFE30
ACCESS_CONTROL = 0xFE34  # on the Master
SYSTEM_VIA = 0xFE40
USER_VIA = 0xFE60
DISC = 0xFE80
ECONET = 0xFEA0
ANALOGUE = 0xFEC0
TUBE = 0xFEE0
IO_END = sideways.IO_END


@pin
def is_stretched(m: Board, address: int, writing: bool) -> bool:
    return runs_at_one_megahertz(address)


@pin
def read_io(m: Board, address: int) -> int:
    return read_chip(m, address)


@pin
def write_io(m: Board, address: int, value: int) -> None:
    write_chip(m, address, value)


@hot
def runs_at_one_megahertz(address: int) -> bool:
    return (
        IO_START <= address < VIDEO_ULA
        or SYSTEM_VIA <= address < DISC
        or ANALOGUE <= address < TUBE
    )


@hot
def via_at(m: Board, address: int) -> via6522.Via:
    return m.system_via if address < USER_VIA else m.user_via


@hot
def read_chip(m: Board, address: int) -> int:
    if SYSTEM_VIA <= address < DISC:
        via6522.catch_up(via_at(m, address), m.clock)
        value = via6522.read(via_at(m, address), address & 0x0F, m.clock)
        if address < USER_VIA:
            peripherals.update_keyboard(m)
        return value
    if CRTC <= address < SERIAL:
        if address & 1 and m.crtc.selected >= crtc6845.LIGHT_PEN_HIGH and not m.crtc.was_strobed:
            note_unemulated(m, Unemulated.LIGHT_PEN.value)
    elif not VIDEO_ULA <= address < SYSTEM_VIA:
        note_absent_chip(m, address)
    return peek_without_via(m, address)


@hot
def peek_without_via(m: Board, address: int) -> int:
    if CRTC <= address < SERIAL:
        return crtc6845.read(m.crtc) if address & 1 else 0
    if address < CRTC:
        return 0xFF  # the expansion bus has pull-ups
    # Where nothing answers, a fast cycle still holds the address's high byte. A slow one decays.
    return 0 if runs_at_one_megahertz(address) else address >> 8


@hot
def write_chip(m: Board, address: int, value: int) -> None:
    if SYSTEM_VIA <= address < DISC:
        write_via(m, address, value)
    elif CRTC <= address < SERIAL:
        write_crtc(m, address, value)
    elif VIDEO_ULA <= address < ROM_SELECT:
        write_ula(m, address, value)
    elif ROM_SELECT <= address < SYSTEM_VIA:
        m.rom_select = value & sideways.SLOT
    else:
        note_absent_chip(m, address)


@hot
def write_crtc(m: Board, address: int, value: int) -> None:
    crtc = m.crtc
    if not address & 1:
        crtc.selected = value & 0x1F
        return
    if crtc6845.FRAME_TIMING >> crtc.selected & 1 and value != crtc.registers[crtc.selected]:
        m.video.timed_by = m.instruction
    crtc6845.write(crtc, value)
    crtc6845.compare_rows_displayed(crtc)


@hot
def write_ula(m: Board, address: int, value: int) -> None:
    if address & 1:
        is_torn = tears.can_tear(m) and tears.shows_palette_write(m, value)
        video_ula.write_palette(m.ula, value)
    else:
        can_tear = value != m.ula.control and tears.can_tear(m)
        before = tears.rest_of_line(m) if can_tear else 0
        video_ula.write_control(m.ula, value)
        is_torn = can_tear and tears.rest_of_line(m) != before
    if is_torn:
        report_tear(m, address)


@hot
def write_via(m: Board, address: int, value: int) -> None:
    via, register = via_at(m, address), address & 0x0F
    via6522.catch_up(via, m.clock)
    was_low = via6522.holds_cb2_low(m.system_via)
    via6522.write(via, register, value, m.clock)
    if was_low and not via6522.holds_cb2_low(m.system_via):
        crtc6845.strobe_light_pen(m.crtc)  # the two share a wire, so a program can find the beam
    if register == via6522.ACR and value & via6522.LATCH_AND_SHIFT_MODES:
        note_unemulated(m, Unemulated.VIA_MODES.value)
    if address >= USER_VIA:
        return
    if register == via6522.ORB or register == via6522.DDRB:
        peripherals.update_latch(m)
    peripherals.update_keyboard(m)
    peripherals.update_sound(m)


@hot
def is_system_probe(m: Board, address: int) -> bool:
    """Whether this is only the user's ROM polling a chip, as it does even when that is idle."""
    return sideways.is_in_user_rom(m) and address != SERIAL_DATA


@cold
def note_absent_chip(m: Board, address: int) -> None:
    if is_system_probe(m, address):
        return
    feature = Unemulated.ADD_ON
    if SERIAL <= address < VIDEO_ULA:
        feature = Unemulated.SERIAL
    elif DISC <= address < ECONET:
        feature = Unemulated.DISC
    elif ANALOGUE <= address < TUBE:
        feature = Unemulated.ANALOGUE
    note_unemulated(m, feature.value)
