"""Where the Color's board differs. The defaults are the original's."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.dmg_ppu import registers
from beamkit_emu.compiler import pin
from beamkit_emu.machines.game_boy.board import VRAM, Board
from beamkit_emu.state import NEVER


@pin
def cycle_at(m: Board, clock: int) -> int:
    """The CPU's cycles by a clock.

    The timer, the serial port and OAM DMA count those, and not dots.
    """
    return clock


@pin
def clock_at(m: Board, cycle: int) -> int:
    return cycle


@pin
def halted_sample(m: Board) -> int:
    """A halted CPU looks for interrupts this many clocks before a running one would."""
    return 2


@pin
def switch_speed(m: Board) -> bool:
    """Called as STOP runs. True if it switches the CPU's speed, and so does not stop."""
    return False


@pin
def load_ram(m: Board, address: int) -> int:
    """Read work RAM or high RAM."""
    return byte_at(m.memory, address)


@pin
def store_ram(m: Board, address: int, value: int) -> None:
    set_byte(m.memory, address, value)


@pin
def ram_mark_index(m: Board, address: int) -> int:
    return address


@pin
def vram_offset(m: Board, address: int) -> int:
    return address - VRAM


@pin
def load_ppu_register(m: Board, address: int) -> int:
    return registers.read(m.ppu, address)


@pin
def load_other(m: Board, address: int) -> int:
    """Read an address above OAM at which the original has nothing."""
    return 0xFF if address >= 0xFF00 else 0


@pin
def prepare_other(m: Board, address: int) -> None:
    """Bring a chip up to date for the CPU to read such an address."""


@pin
def store_other(m: Board, address: int, value: int) -> None: ...


@pin
def lose_write(m: Board, address: int) -> None:
    """Called for a write that a lock has blocked."""


@pin
def hold_for_dma(m: Board, address: int) -> None:
    """Called before a read on the slow path."""


@pin
def dma_due(m: Board) -> int:
    return NEVER


@pin
def after_write(m: Board) -> None:
    """Called after a write on the slow path."""


@pin
def check_frame(m: Board) -> None:
    """Look for hazards in a frame that was shown."""
