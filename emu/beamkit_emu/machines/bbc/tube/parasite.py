"""The second processor's board: an R65C02 at 3 MHz, 64 KiB of RAM, a boot ROM and the Tube ULA."""

from typing import Annotated

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips import tube_ula
from beamkit_emu.chips.tube_ula import R3, TubeUla
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502 import core
from beamkit_emu.cpu.mos6502.control import RESET_VECTOR
from beamkit_emu.cpu.mos6502.registers import IRQ, NMI, Computer
from beamkit_emu.events import Kind, Logging, StallCause
from beamkit_emu.state import Bytes
from beamkit_emu.tracing.log import change_requests, log_at, log_read, log_stall

ROM, ROM_SIZE = 0xF000, 0x1000
CLIENT = 0xF800  # where the ROM's program stays, once it has copied itself to RAM
TUBE, TUBE_END = 0xFEF8, 0xFF00

# From the board's service manual: 176 periods of the 12 MHz crystal, and one more for each write.
REFRESH_PERIOD = 44
WRITES_TO_LOSE_A_CLOCK = 4

# The R65C02 has neither, and takes each for a NOP. STP stays as the built-in client's trap.
WAI, STP, QUICK_NOP = 0xCB, 0xDB, 0x03


class Parasite(Computer):
    ula: TubeUla
    refresh_due: int
    writes: int  # since they last added up to a whole clock
    is_rom_mapped: bool  # from a reset to the first access to the Tube
    rom: Annotated[Bytes, ROM_SIZE]


@hot
def peek(m: Parasite, address: int) -> int:
    if address >= ROM and m.is_rom_mapped:
        return byte_at(m.rom, address - ROM)
    return byte_at(m.memory, address)


def read(m: Parasite, address: int) -> int:
    m.clock += 1
    value = read_tube(m, address) if TUBE <= address < TUBE_END else peek(m, address)
    log_read(m, address, value)
    return value


def write(m: Parasite, address: int, value: int) -> None:
    m.clock += 1
    m.writes = (m.writes + 1) % WRITES_TO_LOSE_A_CLOCK
    if not m.writes:
        stall(m, StallCause.STRETCH)
    if m.trace.logging >= Logging.BUS:
        log_at(Logging.BUS, m, Kind.WRITE, address, value, 0)
    if TUBE <= address < TUBE_END:
        write_tube(m, address, value)
    else:
        set_byte(m.memory, address, value)


@hot
def stall(m: Parasite, cause: StallCause) -> None:
    log_stall(m, cause, 1)
    m.clock += 1


@cold
def read_tube(m: Parasite, address: int) -> int:
    value = tube_ula.parasite_read(m.ula, address & 7)
    m.is_rom_mapped = False
    if address & 1:
        follow_ula(m)
    return value


@cold
def write_tube(m: Parasite, address: int, value: int) -> None:
    tube_ula.parasite_write(m.ula, address & 7, value)
    m.is_rom_mapped = False
    follow_ula(m)


@hot
def follow_ula(m: Parasite) -> None:
    requests = tube_ula.parasite_requests(m.ula)
    if requests != m.requests:
        has_fallen = requests & ~m.requests & 1 << R3
        m.cpu.inputs = NMI if has_fallen else m.cpu.inputs & NMI
        m.cpu.inputs |= IRQ if requests & ~(1 << R3) else 0
        change_requests(m, requests, m.clock)


def execute(m: Parasite, opcode: int) -> None:
    """Stall for the RAM's refresh if it is due, and then run an opcode.

    The refresh waits for an opcode to be fetched, and its timer starts again only after that.
    """
    if m.clock > m.refresh_due:
        m.refresh_due = m.clock + REFRESH_PERIOD
        stall(m, StallCause.DMA)
    byte = opcode & 0xFF
    is_absent = byte == WAI or (byte == STP and m.cpu.pc <= CLIENT)
    core.decode_and_perform(m, opcode - byte + QUICK_NOP if is_absent else opcode)


@cold
def reset(m: Parasite) -> None:
    m.is_rom_mapped = True
    m.cpu.pc = peek(m, RESET_VECTOR) | peek(m, RESET_VECTOR + 1) << 8
    m.cpu.interrupt_disable, m.cpu.decimal, m.cpu.interrupting = 1, False, 0
