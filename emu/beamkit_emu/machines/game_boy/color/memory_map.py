"""The Color's own registers, and when its CPU is kept from an address."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips import cgb_dma
from beamkit_emu.chips.apu.registers import PCM12, PCM34, read_outputs
from beamkit_emu.chips.cgb_ppu import palettes, registers
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.game_boy.board import IO, OAM, OAM_END, WORK_RAM, Unemulated
from beamkit_emu.machines.game_boy.bus import in_vram
from beamkit_emu.machines.game_boy.color import banks
from beamkit_emu.machines.game_boy.color.board import ColorBoard
from beamkit_emu.machines.game_boy.memory_map import update_sound
from beamkit_emu.state import NEVER
from beamkit_emu.system import note_unemulated

KEY1, VBK, RP, OPRI, SVBK = 0xFF4D, 0xFF4F, 0xFF56, 0xFF6C, 0xFF70
FIRST_SPARE, UNLOCKED_SPARE, LAST_SPARE = 0xFF72, 0xFF74, 0xFF75
LED_ON = 0x01


@hot
def spare_offset(address: int) -> int:
    """The RAM after OAM lacks two address lines."""
    return (address if address >= IO else address & ~0x18) - OAM_END


@hot
def kept_bits(m: ColorBoard, address: int) -> int:
    """The bits that are kept, at an address that only holds a value. The others read as 1."""
    if address < IO or FIRST_SPARE <= address < UNLOCKED_SPARE:
        return 0xFF
    if address == LAST_SPARE:
        return 0x70
    if m.ppu.is_compatible:
        return 0
    return 0xFF if address == UNLOCKED_SPARE else 0xC1 if address == RP else 1 * (address == OPRI)


def prepare_other(m: ColorBoard, address: int) -> None:
    if address == PCM12 or address == PCM34:
        update_sound(m)


@cold
def load_other(m: ColorBoard, address: int) -> int:
    if palettes.BCPS <= address <= palettes.OCPD:
        return palettes.read(m.ppu, address)
    if address == VBK:
        return 0xFE | m.vram_bank
    if address == PCM12 or address == PCM34:
        return read_outputs(m.sound, address)
    if not m.ppu.is_compatible:
        if address == KEY1:
            return 0x7E | m.speed << 7 | m.is_switch_armed
        if address == SVBK:
            return 0xF8 | m.work_select
        if address == cgb_dma.HDMA5:
            return cgb_dma.read(m.vram_dma)
    return byte_at(m.spare, spare_offset(address)) | 0xFF & ~kept_bits(m, address)


@cold
def store_other(m: ColorBoard, address: int, value: int) -> None:
    set_byte(m.spare, spare_offset(address), value)
    if palettes.BCPS <= address <= palettes.OCPD:
        palettes.write(m.ppu, address, value)
    elif not m.ppu.is_compatible:
        store_unlocked(m, address, value)


@hot
def store_unlocked(m: ColorBoard, address: int, value: int) -> None:
    """Write one of the registers that the boot ROM locks for an original cartridge."""
    if address == KEY1:
        m.is_switch_armed = value & 1 != 0
    elif address == VBK:
        m.vram_bank = value & 1
    elif address == SVBK:
        banks.select_work_bank(m, value)
    elif cgb_dma.HDMA1 <= address <= cgb_dma.HDMA4:
        cgb_dma.write_address(m.vram_dma, address, value)
    elif address == cgb_dma.HDMA5:
        m.has_general_dma = cgb_dma.write_length(m.vram_dma, value)
        m.vram_dma.started_by = m.instruction
    elif address == RP and value & LED_ON:
        note_unemulated(m, Unemulated.INFRARED.value)


def load_ppu_register(m: ColorBoard, address: int) -> int:
    return registers.read(m.ppu, address, m.clock)


def locked_at(m: ColorBoard, address: int, writing: bool) -> int:
    if in_vram(address):
        return registers.vram_locked_at(m.ppu, m.clock)
    if OAM <= address < IO:
        return registers.oam_locked_at(m.ppu, m.clock, writing)
    is_palette = palettes.is_data(address) and not m.ppu.is_compatible
    return registers.palettes_locked_at(m.ppu, m.clock) if is_palette else NEVER


def lose_write(m: ColorBoard, address: int) -> None:
    if palettes.is_data(address):
        palettes.step(m.ppu, address)


def bus_of(m: ColorBoard, address: int) -> int:
    """On the Color, work RAM has a bus of its own."""
    return 2 if address >= WORK_RAM else 1 if in_vram(address) else 0


def show_address(m: ColorBoard, address: int) -> None:
    """No address corrupts the Color's OAM."""
