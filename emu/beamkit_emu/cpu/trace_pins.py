"""What any CPU tells whoever is tracing it. With none of these wired, it runs untraced.

`pc` and `stack` are the program counter and the stack pointer at the time of the call.
"""

from beamkit_emu.compiler import pin
from beamkit_emu.system import System


@pin
def begin_instruction(m: System, pc: int) -> bool:
    """False if the run has been stopped instead."""
    m.instruction = pc
    return True


@pin
def is_logging(m: System) -> bool:
    return False


@pin
def end_instruction(m: System, pc: int, stack: int, flow: int, opcode: int) -> None:
    """Called only if `is_logging`, so that other runs need not work out the arguments."""


@pin
def begin_interrupt(m: System, pc: int, stack: int, return_address: int) -> bool:
    """False if the run has been stopped instead."""
    return True


@pin
def enter_handler(m: System, pc: int, stack: int) -> None: ...


@pin
def leave_handler(m: System, pc: int, stack: int) -> None: ...


@pin
def stay_halted(m: System, pc: int, stack: int, clocks: int) -> None: ...


@pin
def end_run(m: System, pc: int, stack: int) -> None: ...


@pin
def read_data(m: System, address: int) -> None:
    """A read that is neither a fetch nor a dummy."""


@pin
def wrap_stack(m: System, address: int, is_push: int) -> None: ...
