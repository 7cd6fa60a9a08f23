"""One of the 6520 PIA's two ports.

Not emulated: interrupts from CA1 and CB1, and the handshake modes of CA2 and CB2.
"""

from beamkit_emu.compiler import hot

NAMES = "PORTA PORTB PACTL PBCTL"

# Bits of a control register. The middle three are the mode of the second control line.
DATA_SELECTED, LINE_MODE, LINE_FLAG = 0x04, 0x38, 0x40
LINE_INTERRUPTS, RISING_EDGE, LINE_IS_OUTPUT = 0x08, 0x10, 0x20
PULSED, HELD_LOW, HELD_HIGH = 0x28, 0x30, 0x38

# What the chip has done with that line since it was last an input.
STEADY, FELL, ROSE = 0, 1, 2


class Port:
    output: int
    direction: int
    control: int
    pulled_low: int  # by what is plugged in
    line_history: int


@hot
def pins(port: Port) -> int:
    """Inputs are pulled up."""
    return (port.output | ~port.direction) & ~port.pulled_low & 0xFF


@hot
def peek_data(port: Port) -> int:
    return pins(port) if port.control & DATA_SELECTED else port.direction


@hot
def acknowledge(port: Port) -> None:
    """A read of the data, but not of the direction, clears the flags."""
    if port.control & DATA_SELECTED:
        port.control &= ~LINE_FLAG


@hot
def write_data(port: Port, value: int) -> None:
    if port.control & DATA_SELECTED:
        port.output = value
    else:
        port.direction = value


@hot
def write_control(port: Port, value: int, is_port_b: bool) -> None:
    """Going from output to input can flag an interrupt, and the two ports differ in when."""
    mode, history = value & LINE_MODE, port.line_history
    flag = 0 if mode & LINE_IS_OUTPUT else port.control & LINE_FLAG
    if mode == HELD_LOW:
        port.line_history = FELL
    elif mode == HELD_HIGH and history == FELL:
        port.line_history = ROSE
    elif mode == PULSED:
        port.line_history = STEADY
    elif not mode & LINE_IS_OUTPUT:
        port.line_history = STEADY
        sees_edge = history == ROSE if is_port_b else history != STEADY and mode & RISING_EDGE != 0
        flag = LINE_FLAG if sees_edge else flag
    port.control = value & 0x3F | flag


@hot
def is_requesting(port: Port) -> bool:
    wanted = LINE_FLAG | LINE_INTERRUPTS
    return port.control & (wanted | LINE_IS_OUTPUT) == wanted
