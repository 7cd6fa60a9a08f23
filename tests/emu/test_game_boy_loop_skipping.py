"""Skipping a loop that only waits changes nothing. A run that logs it all skips no loop."""

import pytest

from beamkit_emu.events import Logging
from beamkit_emu.state import NEVER
from kit.firmware import run_loop

# Each wait ends by reading the timer, which at its fastest tells of any slip.
SOURCE = """
    {switch}
    ld a, 5
    ldh [$FF07], a
    ld a, 1
    ldh [$FFFF], a
    ld hl, $C100
    ei
Again:
    xor a
    ldh [$FF80], a
    ldh [$FF0F], a
    inc b
:   {wait}
    ldh a, [$FF05]
    ld [hl], a
    inc l
    jr Again
Flag:
    ldh a, [$FF80]
    and a
    ret
SECTION "VBlank", ROM0[$40]
    push af
    ld a, 1
    ldh [$FF80], a
    pop af
    reti
"""
SWITCH = "ld a, $30\nldh [$FF00], a\nld a, 1\nldh [$FF4D], a\nstop"
START_DMA = bytes.fromhex("E0 46 0D 20 FD C9")  # LDH [$46], A, then DEC C until 0, and RET
WAITS = {
    "LY": "ld a, b\nand $7F\nld c, a\nldh a, [$FF44]\ncp c\njr nz, :-",
    "last line": "ldh a, [$FF44]\nand a\njr nz, :-",
    "mode": "ldh a, [$FF41]\nxor b\nand 3\njp nz, :-",
    "flag": "ldh a, [$FF80]\nand a\njr z, :-",
    "IF": "ldh a, [$FF0F]\nand 4\njr z, :-",
    "DIV": "ldh a, [$FF04]\nand 7\njr nz, :-",
    "lock": "ld a, [$8000]\ninc a\njr nz, :-",
    "call": "call Flag\njr z, :-",
    "byte": "nop\ndb $18, 0\ndec c\njp nz, :-\npush af\npop de",
    "pair": "ld d, b\n: dec de\nld a, e\nor d\njr nz, :-",
    "half a pair": "ld d, b\n: dec de\nld a, e\nor e\njr nz, :-",
    "pair in OAM": "ld de, $FF40\nld a, l\nand a\njr z, :++\n: dec de\nld a, d\nor e\njr nz, :-\n:",
    "OAM DMA": "di\nld a, $C1\nld c, 40\ncall $FF90\nei",
    "HDMA": "ld a, $83\nldh [$FF55], a\n: ldh a, [$FF55]\ninc a\njr nz, :-",
}


@pytest.mark.parametrize("wait", WAITS)
@pytest.mark.parametrize(("name", "switch"), [("gb", ""), ("gbc", ""), ("gbc", SWITCH)], ids="abc")
def test_the_state_is_as_if_every_turn_had_run(boot_gb, name, switch, wait):
    source = SOURCE.format(switch=switch, wait=WAITS[wait])
    machine = boot_gb(source, "ds $143 - @, 0\ndb $80", machine=name)
    machine.memory[0xFF90:] = START_DMA
    start, states = machine.snapshot(), []
    for logging in Logging.OFF, Logging.INSTRUCTIONS:
        machine.restore(start)
        run_loop.run(
            machine.model, machine.firmware, 400_001, NEVER, run_loop.Observer(logging, bool)
        )
        states.append(machine.model.save())
    assert any(machine.memory[0xC100:0xC200])
    assert states[0] == states[1]
