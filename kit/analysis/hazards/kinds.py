"""The name, message, remedy and harm of each kind of hazard."""

from typing import NamedTuple

from beamkit_emu.events import Kind
from kit.analysis.hazards.hazard import HIGH, LOW, MEDIUM


class HazardType(NamedTuple):
    name: str
    fault: str  # a template, which `HazardCollector._fault` fills
    remedy: str
    harm: str = MEDIUM  # data or time is lost. HIGH can crash a program, and LOW is a blemish.


_IN_THE_BLANK = "Do this before the PPU starts the line, or wait for the next blank."
HAZARD_TYPES = {
    Kind.LOST_WRITE: HazardType("lost-write", "{late} clocks late", _IN_THE_BLANK),
    Kind.LOST_READ: HazardType("lost-read", "{late} clocks late", _IN_THE_BLANK),
    Kind.DMA_OVERRUN: HazardType(
        "dma-overrun",
        "the transfer ran {late} clocks past the blank",
        "Start it sooner or copy less, or copy a block in each horizontal blank.",
    ),
    Kind.TORN_LINE: HazardType(
        "mid-line-write",
        "{register} changed the rest of a line that had begun",
        "The beam was part-way along the line, so the line is torn. "
        "Move the write into the horizontal blank, or to a line where it changes no pixel.",
        LOW,
    ),
    Kind.CLOBBER: HazardType(
        "register-changed",
        "{handler} returned with {changed} changed",
        "Save each register that the handler uses, and restore it before this return.",
        HIGH,
    ),
    Kind.BANK_CHANGED: HazardType(
        "bank-changed",
        "{handler} returned with {banks} switched to another bank",
        "Read the register as the handler starts, and write it back before this return.",
        HIGH,
    ),
    Kind.UNACKNOWLEDGED: HazardType(
        "unacknowledged",
        "{handler} returned with {source} still raised",
        "Clear or disable the interrupt before returning, or it is taken again at once.",
        HIGH,
    ),
    Kind.OVERRUN: HazardType(
        "overrun",
        "{handler} was still running when {source} came again",
        "Shorten the handler, move work to the main loop, or space the interrupts out.",
    ),
    Kind.STACK_WRAP: HazardType(
        "stack-wrap",
        "the stack pointer wrapped round on a {stack_operation}",
        "Match each push with a pull and each call with a return, or start the stack higher.",
        HIGH,
    ),
    Kind.UNWRITTEN_READ: HazardType(
        "unwritten-read",
        "nothing had written {address}",
        "Give it a value first: on a real machine it holds whatever was left there.",
    ),
    Kind.UNWRITTEN_PALETTE: HazardType(
        "unwritten-palette",
        "the picture has {colour}, which nothing had written",
        "Set it before it is shown: background colours start white, and object colours at random.",
        LOW,
    ),
    Kind.STOPPED: HazardType(
        "stopped",
        "STOP turned off the clock and the picture until a button is pressed",
        "To wait, use HALT. To switch speed, check that this is a Color, and set KEY1 first.",
        HIGH,
    ),
    Kind.DATA_EXECUTED: HazardType(
        "data-executed",
        "the CPU went on to {address}, which is {content}",
        "End the code with a jump or a return, or check the address that led there.",
        HIGH,
    ),
    Kind.ODD_FRAME: HazardType(
        "frame-length",
        "{frame}",
        "Make each frame's lines add up to the standard, and stop the display only in its blank.",
    ),
    Kind.SOUND_OFF: HazardType(
        "sound-off",
        "{register} was written while the APU was off, so the write was lost",
        "Set bit 7 of NR52 before any other sound register.",
    ),
    Kind.WAVE_RAM_BUSY: HazardType(
        "wave-ram-busy",
        "channel 3 was playing, so the CPU could not choose a byte of wave RAM",
        "Turn the channel off with NR30 first, and start it again afterwards.",
    ),
    Kind.SHORT_PULSE: HazardType(
        "short-pulse",
        "the sound chip was enabled for {clocks} clocks, too few to be sure of the byte",
        "Keep its write enable low for 8 microseconds, which is 16 clocks.",
    ),
    Kind.SOUND_BUSY: HazardType(
        "sound-busy",
        "the YM2151 was busy for another {clocks} clocks, so the write was lost",
        "Wait until bit 7 of its status is clear before each write.",
    ),
    Kind.FIFO_EMPTY: HazardType(
        "fifo-empty",
        "VERA's PCM FIFO ran dry in the middle of a sound, and was empty for {clocks} clocks",
        "Refill it sooner or with more samples, for example from the AFLOW interrupt.",
    ),
    Kind.BROKEN_ANNOTATION: HazardType(
        "broken-annotation",
        "{broken}",
        "Correct the annotation or the code: every bound that relies on it is wrong.",
        HIGH,
    ),
}
