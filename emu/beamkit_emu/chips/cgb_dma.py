"""The Color's DMA to VRAM. It says what to copy, and the machine copies it and holds the CPU."""

from beamkit_emu.compiler import hot

HDMA1, HDMA2, HDMA3, HDMA4, HDMA5 = range(0xFF51, 0xFF56)
IN_BLANKS = IS_IDLE = 0x80
BLOCK = 16
BYTE_CLOCKS = 2  # at either speed


class VramDma:
    source: int
    destination: int  # only its low 13 bits reach VRAM
    blocks_left: int
    is_in_blanks: bool  # it has a block to copy in each horizontal blank
    served_at: int  # the clock of its last block
    started_by: int  # the instruction


@hot
def read(dma: VramDma) -> int:
    return (0 if dma.is_in_blanks else IS_IDLE) | dma.blocks_left - 1 & 0x7F


@hot
def write_address(dma: VramDma, address: int, value: int) -> None:
    shift = 8 if address == HDMA1 or address == HDMA3 else 0
    if address <= HDMA2:
        dma.source = (dma.source & ~(0xFF << shift) | value << shift) & -BLOCK
    else:
        dma.destination = (dma.destination & ~(0xFF << shift) | value << shift) & -BLOCK


@hot
def write_length(dma: VramDma, value: int) -> bool:
    """Write HDMA5.

    True to copy everything at once, unless this only cancels a transfer in the blanks.
    """
    is_general = not dma.is_in_blanks and not value & IN_BLANKS
    dma.blocks_left, dma.is_in_blanks, dma.served_at = (value & 0x7F) + 1, value >= IN_BLANKS, -1
    return is_general


@hot
def finish_block(dma: VramDma, now: int) -> None:
    dma.source, dma.destination = dma.source + BLOCK & 0xFFFF, dma.destination + BLOCK & 0xFFFF
    dma.blocks_left = dma.blocks_left - 1 if dma.destination else 0
    dma.is_in_blanks, dma.served_at = dma.is_in_blanks and dma.blocks_left != 0, now
