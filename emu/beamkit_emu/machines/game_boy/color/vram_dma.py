"""The timing of DMA to VRAM: when a block is due, and how long the CPU is held for it."""

from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu import loop_skipping
from beamkit_emu.arrays import set_byte
from beamkit_emu.chips import cgb_dma
from beamkit_emu.chips.cgb_dma import BLOCK, BYTE_CLOCKS
from beamkit_emu.chips.cgb_ppu import registers
from beamkit_emu.chips.cgb_ppu.state import VRAM_BANK
from beamkit_emu.chips.dmg_ppu import timing
from beamkit_emu.chips.dmg_ppu.state import LCD_ON
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Kind, StallCause
from beamkit_emu.machines.game_boy import bus
from beamkit_emu.machines.game_boy.board import ECHO, VRAM
from beamkit_emu.machines.game_boy.color import banks, speed
from beamkit_emu.machines.game_boy.color.board import ColorBoard
from beamkit_emu.state import NEVER
from beamkit_emu.tracing.log import log_dma_write, log_hazard_of, log_stall
from beamkit_emu.tracing.marks import note_write_to

BLANK_LAG = 3  # dots from the end of mode 3 until a block may start


@hot
def block_due(m: ColorBoard) -> int:
    """When the next block is due.

    Each horizontal blank has one, and so has a time with the LCD off.
    """
    ppu, dma = m.ppu, m.vram_dma
    if not ppu.lcdc & LCD_ON:
        return m.clock if dma.served_at < 0 else NEVER
    is_blank = ppu.mode == timing.HBLANK and ppu.drawing_end > ppu.line_start
    return ppu.drawing_end + BLANK_LAG if is_blank and dma.served_at < ppu.drawing_end else NEVER


def next_event(m: ColorBoard) -> int:
    return min(timing.soonest_blank(m.ppu), block_due(m)) if m.vram_dma.is_in_blanks else NEVER


def hold_for_block(m: ColorBoard, address: int) -> None:
    """Copy a block if one is due.

    DMA gets the bus as an opcode is fetched, so never during HALT.
    """
    is_fetch = address == m.instruction & ADDRESS_BITS
    if m.vram_dma.is_in_blanks and is_fetch and m.clock >= block_due(m):
        transfer(m, 1)


def hold_for_all(m: ColorBoard) -> None:
    if m.has_general_dma:
        m.has_general_dma = False
        transfer(m, m.vram_dma.blocks_left)


@cold
def transfer(m: ColorBoard, blocks: int) -> None:
    """Copy some blocks, after an M-cycle to get the bus. Bytes that come in mode 3 are lost."""
    dma, start, lost_at, since = m.vram_dma, m.clock, 0, 0
    m.clock += speed.m_cycle(m)
    loop_skipping.cancel_skip(m)
    last = dma.blocks_left - blocks
    while dma.blocks_left > last:
        for offset in range(BLOCK):
            m.clock += BYTE_CLOCKS
            if m.clock >= m.next_event or m.clock >= m.ppu.due:
                bus.wake(m)
            locked_at = registers.vram_locked_at(m.ppu, m.clock)
            if locked_at == NEVER:
                copy(m, offset)
            elif not lost_at:
                lost_at, since = destination_of(m, offset), locked_at
        cgb_dma.finish_block(dma, start)
    bus.wake(m)
    log_stall(m, StallCause.DMA, m.clock - start)
    if lost_at:
        late = speed.m_cycle(m) + (m.clock - since & -speed.m_cycle(m))
        log_hazard_of(m, dma.started_by, Kind.DMA_OVERRUN, lost_at, 0, late)


def copy_at_once(m: ColorBoard) -> None:
    while m.has_general_dma:
        for offset in range(BLOCK):
            copy(m, offset)
        cgb_dma.finish_block(m.vram_dma, m.clock)
        m.has_general_dma = m.vram_dma.blocks_left != 0


@hot
def destination_of(m: ColorBoard, offset: int) -> int:
    return VRAM | m.vram_dma.destination + offset & VRAM_BANK - 1


@hot
def copy(m: ColorBoard, offset: int) -> None:
    source, destination = m.vram_dma.source + offset, destination_of(m, offset)
    is_readable = source < ECHO and not bus.in_vram(source)
    value = bus.source_byte(m, source) if is_readable else 0xFF
    set_byte(m.ppu.vram, banks.vram_offset(m, destination), value)
    note_write_to(m, destination, banks.mark_index(m, destination))
    log_dma_write(m, destination, value)
