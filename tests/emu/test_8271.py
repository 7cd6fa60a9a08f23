"""The disc controller alone. Commands and results are those of Intel's data sheet."""

from itertools import pairwise

import numpy as np
import pytest

from beamkit_emu.chips.fdc8271 import registers, state, transfer
from beamkit_emu.state import NEVER, Block

COMMAND, PARAMETER, RESULT, DATA = 0, 1, 1, 4
READ, WRITE, READ_IDS, FORMAT, SCAN = 0x53, 0x4B, 0x5B, 0x63, 0x40
DRIVE_STATUS, SPECIFY = 0x6C, 0x35
SECTORS_OF_256 = 0x20
TURN = 400_000


class Drive:
    def __init__(self):
        self.fdc, self.now, self.times = Block(state.Fdc).state, 0, []
        state.power_on(self.fdc)
        self.fdc.sides = 1
        self.disc = np.asarray(self.fdc.disc)
        self.disc[:] = np.arange(len(self.disc)) // 256 % 251
        self.run(SPECIFY, 0x0D, 12, 10, 0xC8)  # 24 ms a step, 20 to settle, 12 idle turns

    def run(self, command, *parameters, giving=None, answers=True):
        """Gives the result, and the bytes that were read."""
        registers.write(self.fdc, COMMAND, command, self.now)
        for parameter in parameters:
            registers.write(self.fdc, PARAMETER, parameter, self.now)
        data = bytearray()
        while self.fdc.due != NEVER:
            self.now = self.fdc.due
            transfer.catch_up(self.fdc, self.now)
            if self.fdc.status & state.DATA_REQUEST and answers:
                self.times.append(self.now)
                if giving:
                    registers.write(self.fdc, DATA, next(giving), self.now)
                else:
                    data.append(registers.read(self.fdc, DATA))
        result = registers.read(self.fdc, RESULT)
        assert self.fdc.status == 0
        return result, bytes(data)


@pytest.fixture
def drive():
    return Drive()


def test_a_read_seeks_and_gives_a_byte_every_64_microseconds(drive):
    assert drive.run(READ, 5, 3, SECTORS_OF_256 + 2) == (0, bytes([53] * 256 + [54] * 256))
    assert drive.times[0] > (5 * 24 + 20) * 2000
    assert {later - earlier for earlier, later in pairwise(drive.times[:256])} == {128}
    assert drive.times[256] - drive.times[0] == TURN // 10


def test_a_write_changes_only_its_sector(drive):
    expected = drive.disc.copy()
    expected[12 * 256 : 13 * 256] = range(256)
    assert drive.run(WRITE, 1, 2, SECTORS_OF_256 + 1, giving=iter(range(256)))[0] == 0
    assert (drive.disc == expected).all()


def test_a_format_fills_a_track_and_its_ids_can_be_read(drive):
    assert drive.run(FORMAT, 2, 16, SECTORS_OF_256 + 10, 0, 16, giving=iter(bytes(40)))[0] == 0
    assert set(drive.run(READ, 2, 0, SECTORS_OF_256 + 10)[1]) == {0xE5}
    ids = np.frombuffer(drive.run(READ_IDS, 2, 0, 10)[1], np.uint8).reshape(10, 4)
    assert sorted(ids.tolist()) == [[2, 0, sector, 1] for sector in range(10)]


def test_faults_have_their_results(drive):
    assert drive.run(READ, 0, 0, SECTORS_OF_256 + 1, answers=False)[0] == 0x0A
    assert drive.run(READ, 0, 10, SECTORS_OF_256 + 1)[0] == 0x18
    assert drive.run(READ, 80, 0, SECTORS_OF_256 + 1)[0] == 0x18
    assert drive.run(READ ^ 0xC0, 0, 0, SECTORS_OF_256 + 1)[0] == 0x10
    assert not drive.fdc.was_refused
    drive.run(SCAN, 0, 0, SECTORS_OF_256 + 1, 0, 0)
    assert drive.fdc.was_refused


def test_the_drive_is_ready_until_it_has_been_idle_for_the_specified_turns(drive):
    drive.run(READ, 0, 0, SECTORS_OF_256 + 1)
    for turns, ready in (11, 4), (1, 0):
        drive.now += turns * TURN
        assert drive.run(DRIVE_STATUS)[0] & 4 == ready
