"""What is at each address of an 800XL."""

from beamkit_emu import loop_skipping
from beamkit_emu.arrays import byte_at, item_at, set_byte
from beamkit_emu.chips import pia6520
from beamkit_emu.chips.antic import registers as antic
from beamkit_emu.chips.gtia import registers as gtia
from beamkit_emu.chips.pokey import registers as pokey
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari import banks, cartridge, serial_bus, sound, video
from beamkit_emu.machines.atari.board import (
    ANTIC,
    BLOCK_BITS,
    CARTRIDGE_CONTROL,
    GTIA,
    HARDWARE_END,
    PIA,
    POKEY,
    Board,
    Unemulated,
)
from beamkit_emu.state import NEVER
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.marks import SYSTEM_CODE

PAGE = 0xFF00


@hot
def is_hardware(address: int) -> bool:
    return GTIA <= address < HARDWARE_END


@hot
def is_collision(address: int) -> bool:
    return address & PAGE == GTIA and address & 31 < gtia.TRIG0


@hot
def is_among(blocks: int, address: int) -> bool:
    """Whether an address is in a set of blocks."""
    return blocks >> (address >> BLOCK_BITS) & 1 != 0


@cold
def peek(m: Board, address: int) -> int:
    page = address & PAGE
    if page == GTIA:
        return gtia.read(m.gtia, address & 31)
    if page == POKEY:
        return pokey.read(m.pokey, address & 15, m.clock)
    if page == PIA:
        port = item_at(m.pia, address & 1)
        return port.control if address & 2 else pia6520.peek_data(port)
    if page == ANTIC:
        return antic.read(m.antic, address & 15, m.clock)
    if page == CARTRIDGE_CONTROL:
        return cartridge.peek(m, address)
    return 0xFF if is_hardware(address) else byte_at(m.memory, address)


@hot
def load(m: Board, address: int) -> int:
    """As `peek`, with the effects of the CPU's read."""
    page, steady_until = address & PAGE, NEVER
    if is_collision(address):
        video.catch_up(m, 0)
        steady_until = 0
    elif page == ANTIC:
        steady_until = antic.steady_until(m.antic, address & 15, m.clock)
    elif page == POKEY:
        pokey.prepare_read(m.pokey, m.sound_log, address & 15, m.clock)
        steady_until = m.pokey_due if pokey.is_steady(m.pokey, address & 15, m.clock) else 0
    elif page == PIA and not address & 2:
        port = item_at(m.pia, address & 1)
        control = port.control
        pia6520.acknowledge(port)
        steady_until = NEVER if port.control == control else 0
    elif page == CARTRIDGE_CONTROL:
        video.fetch_before(m, video.cycle_of(m))
        cartridge.read(m, address)
        steady_until = 0
    loop_skipping.note_read(m, steady_until)
    return peek(m, address)


@cold
def store(m: Board, address: int, value: int) -> None:
    page = address & PAGE
    if not is_among(m.read_only, address):
        if is_among(m.guarded, address):
            video.fetch_before(m, video.cycle_of(m))
        set_byte(m.memory, address, value)
    elif page == GTIA:
        video.write_gtia(m, address & 31, value)
        sound.follow_speaker(m)
    elif page == ANTIC:
        video.write_antic(m, address & 15, value)
    elif page == POKEY:
        write_pokey(m, address & 15, value)
    elif page == PIA:
        write_pia(m, address & 3, value)
    elif page == CARTRIDGE_CONTROL and m.cartridge.bank_size:
        video.fetch_before(m, video.cycle_of(m))
        cartridge.write(m, address, value)
    elif is_hardware(address) and m.code_mark != SYSTEM_CODE:  # a system looks for them
        note_unemulated(m, Unemulated.EXPANSION.value)
    elif not is_hardware(address):
        cartridge.write_to_rom(m, address, value)


@hot
def write_pokey(m: Board, register: int, value: int) -> None:
    pokey.prepare_write(m.pokey, m.sound_log, register, value, m.clock)
    pokey.write(m.pokey, register, value, m.clock)


@hot
def write_pia(m: Board, register: int, value: int) -> None:
    port = item_at(m.pia, register & 1)
    if register & 2:
        was_commanding = serial_bus.is_commanding(m)
        pia6520.write_control(port, value, register & 1 != 0)
        if serial_bus.is_commanding(m) != was_commanding:
            serial_bus.follow_command_line(m)
    else:
        video.fetch_before(m, video.cycle_of(m))
        pia6520.write_data(port, value)
        banks.follow_port_b(m)
