"""OSWORD 14 and 15, which read and set the clock chip."""

import re

import numpy as np

from beamkit_emu.chips import mc146818
from beamkit_emu.chips.mc146818 import HOURS, MINUTES, SECONDS, WEEKDAY
from beamkit_emu.state import Bytes
from kit.firmware.acorn.workspace import Workspace

DAY, MONTH, YEAR = range(WEEKDAY + 1, WEEKDAY + 4)
ORDER = YEAR, MONTH, DAY, WEEKDAY, HOURS, MINUTES, SECONDS
AS_TEXT, AS_DIGITS, DIGITS_TO_TEXT = range(3)
DAYS = "Sun Mon Tue Wed Thu Fri Sat".split()
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()

_DATE = re.compile(rf"({'|'.join(DAYS)}),(\d\d) ({'|'.join(MONTHS)}) \d\d(\d\d)")
_TIME = re.compile(r"(\d\d):(\d\d):(\d\d)$")


def _registers(workspace: Workspace) -> Bytes:
    state = workspace.model.state
    mc146818.catch_up(state.rtc, state.clock)
    return np.asarray(state.rtc.registers)


def digits(workspace: Workspace) -> bytes:
    registers = _registers(workspace)
    return bytes(registers[each] for each in ORDER)


def as_text(given: bytes) -> str:
    """Format the clock's BCD digits. MOS 3.20 puts every year in the 1900s."""
    year, month, day, weekday, hours, minutes, seconds = given
    names = DAYS[(weekday - 1) % 7], MONTHS[(month - 6 * (month >> 4) - 1) % 12]
    return f"{names[0]},{day:02X} {names[1]} 19{year:02X}.{hours:02X}:{minutes:02X}:{seconds:02X}\r"


def read(workspace: Workspace, block: int) -> None:
    form, *given = workspace.read(block, 1 + len(ORDER))
    answer = bytes(given) if form == DIGITS_TO_TEXT else digits(workspace)
    if form <= DIGITS_TO_TEXT:
        workspace.store(
            block, answer if form == AS_DIGITS else as_text(answer).encode(), "the time"
        )


def write(workspace: Workspace, block: int) -> None:
    """The block has a length, and then the date, the time or both."""
    text = workspace.read(block + 1, workspace.model.peek(block)).decode("latin-1")
    registers = _registers(workspace)
    if date := _DATE.match(text):
        registers[WEEKDAY], registers[DAY] = DAYS.index(date[1]) + 1, int(date[2], 16)
        registers[MONTH] = int(str(MONTHS.index(date[3]) + 1), 16)
        registers[YEAR] = int(date[4], 16)
    if time := _TIME.search(text):
        registers[[HOURS, MINUTES, SECONDS]] = [int(each, 16) for each in time.groups()]
