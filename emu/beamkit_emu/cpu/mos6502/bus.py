"""The CPU's bus cycles. A machine wires in `read` and `write`, each of which takes one cycle."""

from beamkit_emu.compiler import hot, pin
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.mos6502.registers import Computer

STACK_PAGE = 0x100


@pin
def read(m: Computer, address: int) -> int:
    raise NotImplementedError


@pin
def write(m: Computer, address: int, value: int) -> None:
    raise NotImplementedError


@pin
def is_cmos(m: Computer) -> bool:
    """Wired to a constant, so that the other part's behaviour is compiled out."""
    return False


@pin
def is_65c12(m: Computer) -> bool:
    """A CMOS part with no bit instructions, WAI or STP, and with dead cycles of its own."""
    return False


def always(m: Computer) -> bool:
    """For wiring to `is_cmos`, `is_65c12` or `nmi_is_brief`."""
    return True


@pin
def nmi_is_brief(m: Computer) -> bool:
    """Whether the machine holds the NMI line low for only two cycles, as ANTIC does."""
    return False


@pin
def acknowledge(m: Computer) -> None:
    """Tells the machine that an interrupt has been taken, since nothing on the bus does."""


@pin
def sleep(m: Computer) -> None:
    """Let time pass after WAI, up to the deadline or the next thing that could interrupt."""
    m.clock = m.limits.deadline


@pin
def jump_back(m: Computer) -> None:
    """A branch or a JMP has just gone to itself, or to a lower address."""


@hot
def table_index(m: Computer, opcode: int) -> int:
    """An opcode's index in the tables of `decode`, which hold all three CPUs."""
    return opcode + 256 * is_cmos(m) + 256 * is_65c12(m)


@hot
def go_to(m: Computer, target: int) -> None:
    is_back = target < m.cpu.pc
    m.cpu.pc = target
    if is_back:
        jump_back(m)


@hot
def poll(m: Computer) -> None:
    """The CPU decides whether to take an interrupt before an instruction's last cycle."""
    m.cpu.interrupting = m.cpu.inputs & ~m.cpu.interrupt_disable


@hot
def fetch(m: Computer) -> int:
    address = m.cpu.pc
    m.cpu.pc = (address + 1) & 0xFFFF
    return read(m, address)


@hot
def fetch_word(m: Computer) -> int:
    low = fetch(m)
    return low | fetch(m) << 8


@hot
def idle(m: Computer) -> None:
    """There is no cycle without an access: a busy CPU reads the next byte and drops it."""
    read(m, m.cpu.pc)


@hot
def idle_on_stack(m: Computer) -> None:
    read(m, STACK_PAGE | m.cpu.s)


@hot
def push(m: Computer, value: int) -> None:
    write(m, STACK_PAGE | m.cpu.s, value)
    if m.cpu.s == 0:
        trace_pins.wrap_stack(m, STACK_PAGE, 1)
    m.cpu.s = (m.cpu.s - 1) & 0xFF


@hot
def pull(m: Computer) -> int:
    if m.cpu.s == 0xFF:
        trace_pins.wrap_stack(m, STACK_PAGE, 0)
    m.cpu.s = (m.cpu.s + 1) & 0xFF
    return read(m, STACK_PAGE | m.cpu.s)
