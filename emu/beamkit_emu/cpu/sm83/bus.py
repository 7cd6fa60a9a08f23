"""The CPU's M-cycles. A machine wires in the pins; an access acts as its M-cycle starts."""

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import hot, pin
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.sm83.registers import AT_HL, HL, Computer, pair
from beamkit_emu.state import NEVER

M_CYCLE = 4  # cycles
NO_BYTE = -1


@pin
def m_cycle(m: Computer) -> int:
    """The length of an M-cycle in clocks, which halves at double speed."""
    return M_CYCLE


@hot
def whole_m_cycles(m: Computer, clocks: int) -> int:
    """Round some clocks up to whole M-cycles."""
    return clocks + m_cycle(m) - 1 & -m_cycle(m)


@pin
def read(m: Computer, address: int) -> int:
    raise NotImplementedError


@pin
def plain_byte(m: Computer, address: int) -> int:
    """What `read` would give before `next_event`, or `NO_BYTE` if the read has any other effect."""
    return NO_BYTE


@pin
def next_event(m: Computer) -> int:
    """When a chip next wakes.

    If that or the requests change, the machine calls `leave_fast_path`.
    """
    return NEVER


@pin
def write(m: Computer, address: int, value: int) -> None:
    """The machine also marks the byte as written, since only it knows if a write gets through."""
    raise NotImplementedError


@pin
def idle(m: Computer) -> None:
    m.clock += m_cycle(m)


@pin
def show_address(m: Computer, address: int) -> None:
    """Put a register pair on the address bus with no access, as a 16-bit step or copy does."""


@pin
def pending(m: Computer) -> int:
    """The interrupts that are both requested and enabled, as of now."""
    return 0


@pin
def acknowledge(m: Computer, interrupt: int) -> None:
    pass


@pin
def sleep(m: Computer, until: int) -> bool:
    """Let whole M-cycles pass, to `until` at the latest. True if an interrupt ends the halt."""
    m.clock += whole_m_cycles(m, until - m.clock)
    return False


@pin
def jump_back(m: Computer) -> None:
    """A jump has just gone to itself, or to a lower address."""


@pin
def stop(m: Computer) -> None:
    m.cpu.halted = True


@hot
def fetch(m: Computer) -> int:
    address = m.cpu.pc
    m.cpu.pc = (address + 1) & 0xFFFF
    return read(m, address)


@hot
def fetch_signed(m: Computer) -> int:
    return (fetch(m) ^ 0x80) - 0x80


@hot
def fetch_word(m: Computer) -> int:
    low = fetch(m)
    return low | fetch(m) << 8


@hot
def load(m: Computer, address: int) -> int:
    """Read data, as opposed to code."""
    value = read(m, address)
    if not value:  # unwritten RAM is 0, and a blocked read gives $FF
        trace_pins.read_data(m, address)
    return value


@hot
def push_byte(m: Computer, value: int) -> None:
    if m.cpu.sp == 0:
        trace_pins.wrap_stack(m, 0xFFFF, 1)
    m.cpu.sp = (m.cpu.sp - 1) & 0xFFFF
    write(m, m.cpu.sp, value)


@hot
def push(m: Computer, word: int) -> None:
    show_address(m, m.cpu.sp)
    idle(m)  # while SP is decremented
    push_byte(m, word >> 8)
    push_byte(m, word & 0xFF)


@hot
def pop(m: Computer) -> int:
    address = m.cpu.sp
    if address >= 0xFFFE:
        trace_pins.wrap_stack(m, address, 0)
    m.cpu.sp = (address + 2) & 0xFFFF
    low = load(m, address)
    return low | load(m, (address + 1) & 0xFFFF) << 8


@hot
def operand(m: Computer, index: int) -> int:
    return load(m, pair(m.cpu, HL)) if index == AT_HL else item_at(m.cpu.registers, index)


@hot
def set_operand(m: Computer, index: int, value: int) -> None:
    if index == AT_HL:
        write(m, pair(m.cpu, HL), value)
    else:
        set_item(m.cpu.registers, index, value)
