"""What is on the first VIA's port A: the I2C bus with its two devices, and a controller."""

from beamkit_emu.chips import mcp7940, snes_pad, x16_smc
from beamkit_emu.compiler import cold, hot

SDA, SCL, LATCH, CLOCK, FIRST_PAD = 0x01, 0x02, 0x04, 0x08, 0x80
IDLE, ADDRESSING, WRITING, READING = range(4)
ACKNOWLEDGE = 8  # the bit that follows a byte


class Peripherals:
    smc: x16_smc.Smc
    rtc: mcp7940.Rtc
    pad: snes_pad.Pad
    lines: int  # as the VIA last left them
    phase: int
    device: int
    position: int  # bytes that have been written to it since it was addressed
    bit: int  # rises of SCL in this byte
    shifter: int
    pulls_data: bool
    was_refused: bool  # something that is not emulated has been asked for


def power_on(port: Peripherals) -> None:
    x16_smc.power_on(port.smc)
    mcp7940.power_on(port.rtc)
    port.lines = 0xFF


@cold
def drive(port: Peripherals, lines: int, seconds: int) -> int:
    """Set the VIA's outputs, and give the levels that the devices put on the port."""
    changed, port.lines = lines ^ port.lines, lines
    snes_pad.drive(port.pad, lines & LATCH != 0, lines & CLOCK != 0)
    if changed & SCL and port.phase != IDLE:
        if lines & SCL:
            sample(port, lines & SDA != 0 and not port.pulls_data)
        else:
            answer(port, seconds)
    elif changed & SDA and lines & SCL and not changed & SCL:
        port.phase, port.bit, port.pulls_data = IDLE if lines & SDA else ADDRESSING, 0, False
    return 0xFF & ~(SDA * port.pulls_data | FIRST_PAD * (not snes_pad.data(port.pad)))


@hot
def sample(port: Peripherals, data: bool) -> None:
    """Take a bit, as SCL rises."""
    if port.phase != READING:
        port.shifter = (port.shifter << 1 | data) & 0xFF
    elif port.bit == ACKNOWLEDGE and data:
        port.phase = IDLE
    port.bit += 1


@hot
def answer(port: Peripherals, seconds: int) -> None:
    """Let the device change SDA, as SCL falls."""
    if port.bit > ACKNOWLEDGE:
        port.bit, port.shifter = 0, receive(port) if port.phase == READING else 0
    if port.bit < ACKNOWLEDGE:
        port.pulls_data = port.phase == READING and not port.shifter << port.bit & 0x80
    elif port.phase == ADDRESSING:
        port.pulls_data = select(port, port.shifter, seconds)
        port.phase = IDLE if not port.pulls_data else READING if port.shifter & 1 else WRITING
    else:
        port.pulls_data = port.phase == WRITING
        if port.pulls_data:
            send(port, port.shifter)


@cold
def select(port: Peripherals, address_and_direction: int, seconds: int) -> bool:
    """True if a device answers."""
    port.device, port.position = address_and_direction >> 1, 0
    mcp7940.catch_up(port.rtc, seconds)
    if port.device == x16_smc.ADDRESS:
        return not address_and_direction & 1 or x16_smc.start_reading(port.smc)
    return port.device == mcp7940.ADDRESS


@hot
def send(port: Peripherals, value: int) -> None:
    if port.device == x16_smc.ADDRESS:
        port.was_refused |= not x16_smc.write(port.smc, port.position, value)
    else:
        mcp7940.write(port.rtc, port.position, value)
        port.was_refused |= mcp7940.is_beyond_emulation(port.rtc)
    port.position += 1


@hot
def receive(port: Peripherals) -> int:
    return x16_smc.read(port.smc) if port.device == x16_smc.ADDRESS else mcp7940.read(port.rtc)
