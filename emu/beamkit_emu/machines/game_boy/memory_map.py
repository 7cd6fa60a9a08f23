"""What is at each address of a Game Boy. `bus` decides whether an access gets through."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.banking import mark_index
from beamkit_emu.chips import cartridge, dmg_dma, dmg_serial, dmg_timer
from beamkit_emu.chips.apu import registers as apu_registers
from beamkit_emu.chips.apu import sequencer
from beamkit_emu.chips.apu import state as apu
from beamkit_emu.chips.cgb_dma import HDMA5
from beamkit_emu.chips.dmg_ppu import registers as ppu_registers
from beamkit_emu.chips.dmg_ppu.state import HEIGHT, LCD_ON, OBJECTS_ON
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.game_boy import banks, joypad, pins, sound, tears, unwritten
from beamkit_emu.machines.game_boy.board import (
    CARTRIDGE_RAM,
    HIGH_RAM,
    IE,
    IF,
    IO,
    OAM,
    OAM_END,
    TIMER_INTERRUPT,
    VRAM,
    WORK_RAM,
    Board,
    Unemulated,
    request,
    set_interrupt_flags,
)
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.checks import is_checking
from beamkit_emu.tracing.marks import note_write_to


@hot
def read_rom(m: Board, address: int) -> int:
    return byte_at(m.rom, banks.rom_offset(m, address))


@hot
def is_ppu_register(address: int) -> bool:
    return ppu_registers.LCDC <= address <= ppu_registers.WX and address != ppu_registers.DMA


@hot
def moves_events(address: int) -> bool:
    """Whether a write may change when a chip next needs to wake."""
    return dmg_serial.SC <= address <= IF or ppu_registers.LCDC <= address <= HDMA5


@hot
def cycle(m: Board) -> int:
    return pins.cycle_at(m, m.clock)


@hot
def divider(m: Board) -> int:
    return dmg_timer.divider(m.timer, cycle(m))


@hot
def update_timer(m: Board) -> None:
    if dmg_timer.catch_up(m.timer, cycle(m)):
        request(m, TIMER_INTERRUPT, pins.clock_at(m, m.timer.reloaded_at))


@hot
def update_sound(m: Board) -> None:
    sequencer.catch_up(m.sound, m.sound_log, m.clock, divider(m) >> m.speed)


@cold
def load(m: Board, address: int) -> int:
    """What the CPU would read. The chips must be up to date."""
    if address >= IO:
        return byte_at(m.memory, address) if address >= HIGH_RAM else load_register(m, address)
    if address < VRAM:
        return read_rom(m, address)
    if address < CARTRIDGE_RAM:
        return byte_at(m.ppu.vram, pins.vram_offset(m, address))
    if address < WORK_RAM:
        return cartridge.read_ram(m.cartridge, address)
    if address < OAM:
        return pins.load_ram(m, WORK_RAM | address & 0x1FFF)
    return byte_at(m.ppu.oam, address - OAM) if address < OAM_END else pins.load_other(m, address)


@hot
def load_register(m: Board, address: int) -> int:
    if is_ppu_register(address):
        return pins.load_ppu_register(m, address)
    if address == joypad.P1:
        return 0xC0 | m.joypad_select | joypad.lines(m)
    if address <= dmg_serial.SC:
        return dmg_serial.read(m.serial, address)
    if dmg_timer.DIV <= address <= dmg_timer.TAC:
        return dmg_timer.read(m.timer, address, cycle(m))
    if address == IF:
        return m.interrupt_flags | 0xE0
    if apu.FIRST <= address < apu.END:
        return apu_registers.read(m.sound, address)
    return m.dma.register if address == ppu_registers.DMA else pins.load_other(m, address)


@hot
def prepare_read(m: Board, address: int) -> None:
    """Bring a chip that sleeps between its interrupts up to date."""
    if address == dmg_timer.TIMA:
        update_timer(m)
    elif apu.NR52 <= address < apu.END:
        update_sound(m)
        sound.check_read(m, address)
    elif CARTRIDGE_RAM <= address < WORK_RAM and cartridge.clock_is_selected(m.cartridge):
        note_unemulated(m, Unemulated.CARTRIDGE_CLOCK.value)
    else:
        pins.prepare_other(m, address)


@hot
def store(m: Board, address: int, value: int) -> None:
    if m.cartridge.ram_enabled or not banks.is_cartridge_ram(m, address):
        note_write_to(m, address, mark_index(m, address))
    if address < VRAM:
        cartridge.write_register(m.cartridge, address, value)
        if address >> 13 == 2 and cartridge.is_rumbling(m.cartridge):
            note_unemulated(m, Unemulated.RUMBLE.value)
    elif address < CARTRIDGE_RAM:
        set_byte(m.ppu.vram, pins.vram_offset(m, address), value)
    elif address < WORK_RAM:
        cartridge.write_ram(m.cartridge, address, value)
    elif address < OAM:
        pins.store_ram(m, WORK_RAM | address & 0x1FFF, value)
    elif address < OAM_END:
        set_byte(m.ppu.oam, address - OAM, value)
    elif address >= HIGH_RAM:
        set_byte(m.memory, address, value)
        if address == IE:
            set_interrupt_flags(m, m.interrupt_flags, m.clock)
    elif address >= IO:
        store_register(m, address, value)
    else:
        pins.store_other(m, address, value)


@cold
def store_register(m: Board, address: int, value: int) -> None:
    if is_ppu_register(address):
        if address == ppu_registers.LCDC:
            note_objects(m, value)
            m.shown_by = m.instruction if value & ~m.ppu.lcdc & LCD_ON else m.shown_by
        tears.write_ppu(m, address, value)
        if ppu_registers.misplaces_window(m.ppu, address):
            note_unemulated(m, Unemulated.WINDOW_FAULTS.value)
    elif address == joypad.P1:
        joypad.change(m, value, m.buttons)
    elif address <= dmg_serial.SC:
        dmg_serial.write(m.serial, address, value, cycle(m), divider(m))
    elif dmg_timer.DIV <= address <= dmg_timer.TAC:
        store_timer(m, address, value)
    elif address == IF:
        set_interrupt_flags(m, value, m.clock)
    elif apu.FIRST <= address < apu.END:
        update_sound(m)
        if is_checking(m):
            sound.check_write(m, address, value)
        apu_registers.write(m.sound, address, value)
    elif address == ppu_registers.DMA:
        dmg_dma.write(m.dma, value, cycle(m))
        if is_checking(m):
            unwritten.check_objects(m, dmg_dma.requested_source(m.dma), m.instruction)
    else:
        pins.store_other(m, address, value)


@cold
def store_timer(m: Board, address: int, value: int) -> None:
    update_timer(m)
    if address == dmg_timer.DIV:
        update_sound(m)
        sequencer.clear_divider(m.sound)
    dmg_timer.write(m.timer, address, value, cycle(m))
    dmg_serial.follow_divider(m.serial, cycle(m), divider(m))


@hot
def note_objects(m: Board, control: int) -> None:
    """Follow LCDC's bit for objects.

    OAM is checked as a frame ends, or if they go off during one.
    """
    if control & ~m.ppu.lcdc & OBJECTS_ON:
        m.objects_shown_by = m.instruction
    elif is_checking(m) and ~control & OBJECTS_ON and control & LCD_ON and m.ppu.line < HEIGHT:
        unwritten.check_shown_objects(m)
