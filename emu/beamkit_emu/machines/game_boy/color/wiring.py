"""Wires the Color to its CPU. All of its compiled code is reached from here."""

from beamkit_emu import banking
from beamkit_emu.chips.cgb_ppu import fetcher, registers
from beamkit_emu.chips.dmg_ppu import fetcher as dmg_fetcher
from beamkit_emu.chips.dmg_ppu import registers as dmg_registers
from beamkit_emu.compiler import entry_point
from beamkit_emu.cpu.sm83 import bus as cpu_pins
from beamkit_emu.machines.game_boy import bus, pins
from beamkit_emu.machines.game_boy import tears as dmg_tears
from beamkit_emu.machines.game_boy import wiring as original
from beamkit_emu.machines.game_boy.color import banks, memory_map, speed, tears, unwritten, vram_dma
from beamkit_emu.machines.game_boy.color.board import ColorBoard
from beamkit_emu.tracing import instructions

WIRING = original.WIRING | {
    cpu_pins.m_cycle: speed.m_cycle,
    cpu_pins.sleep: speed.sleep,
    cpu_pins.show_address: memory_map.show_address,
    pins.cycle_at: speed.cycle_at,
    pins.clock_at: speed.clock_at,
    pins.halted_sample: speed.m_cycle,
    pins.switch_speed: speed.begin_switch,
    banking.bank_at: banks.bank_at,
    banking.mark_index: banks.mark_index,
    instructions.kept_banks: banks.kept_banks,
    pins.load_ram: banks.load_ram,
    pins.store_ram: banks.store_ram,
    pins.ram_mark_index: banks.ram_mark_index,
    pins.vram_offset: banks.vram_offset,
    pins.load_ppu_register: memory_map.load_ppu_register,
    pins.prepare_other: memory_map.prepare_other,
    pins.load_other: memory_map.load_other,
    pins.store_other: memory_map.store_other,
    pins.lose_write: memory_map.lose_write,
    bus.locked_at: memory_map.locked_at,
    bus.bus_of: memory_map.bus_of,
    pins.dma_due: vram_dma.next_event,
    pins.hold_for_dma: vram_dma.hold_for_block,
    pins.after_write: vram_dma.hold_for_all,
    dmg_registers.write: registers.write,
    dmg_fetcher.read_tile: fetcher.read_tile,
    dmg_fetcher.read_plane: fetcher.read_plane,
    dmg_fetcher.fill_queue: fetcher.fill_queue,
    dmg_fetcher.has_window_faults: fetcher.has_window_faults,
    dmg_fetcher.fetches_objects: fetcher.fetches_objects,
    dmg_fetcher.read_object_plane: fetcher.read_object_plane,
    dmg_fetcher.lay_object: fetcher.lay_object,
    dmg_fetcher.tile_inks: fetcher.tile_inks,
    dmg_fetcher.hides_layers: fetcher.hides_layers,
    dmg_fetcher.queued_inks: fetcher.queued_inks,
    dmg_fetcher.show: fetcher.show,
    dmg_fetcher.clear_frame: fetcher.clear_frame,
    dmg_tears.layer_colour: fetcher.colour_of,
    dmg_tears.with_object: tears.with_object,
    pins.check_frame: unwritten.check_palettes,
}


@entry_point("the Game Boy Color", WIRING)
def run(m: ColorBoard) -> None:
    original.run_board(m)
