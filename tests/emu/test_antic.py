"""ANTIC and GTIA, against the Altirra Hardware Reference Manual."""

import numpy as np
import pytest

import kit

HPOSP0, HPOSM0, SIZEP0, GRAFP0, GRAFM = 0xD000, 0xD004, 0xD008, 0xD00D, 0xD011
P0PF, P0PL, COLPM0, PRIOR, VDELAY, GRACTL = 0xD004, 0xD00C, 0xD012, 0xD01B, 0xD01C, 0xD01D
DMACTL, DLIST, HSCROL, VSCROL, PMBASE, CHBASE = 0xD400, 0xD402, 0xD404, 0xD405, 0xD407, 0xD409
HITCLR, CHACTL, NMIEN = 0xD01E, 0xD401, 0xD40E

LIST, SCREEN, FONT, CODE = 0x1000, 0x3000, 0x4000, 0x6000
PLAYERS, PLAYFIELD, BACKGROUND = [0x12, 0x24, 0x38, 0x40], [0x56, 0x6A, 0x74, 0x8C], 0x92
REFRESH = set(range(25, 58, 4))
NOP, LEFT_EDGE = 0xEA, 0x2C


@pytest.fixture
def atari():
    """With no interrupts, distinct colours, and noise for a screen and a font."""
    machine = kit.Machine("atari")
    machine.memory[NMIEN], machine.memory[CHBASE], machine.memory[CHACTL] = 0, FONT >> 8, 0
    machine.memory[COLPM0:] = [*PLAYERS, *PLAYFIELD, BACKGROUND]
    machine.memory[SCREEN:] = np.random.default_rng(1).bytes(0x1400)
    machine.memory[CODE:] = [NOP] * 0x1000 + [0x4C, 0, CODE >> 8]
    machine.cpu.pc, machine.cpu.p = CODE, 0x34
    return machine


def show(machine, first, *more, dmactl=0x22):
    """The first mode line starts on scan line 16."""
    machine.run(frames=1)
    machine.memory[LIST:] = [0x70, first | 0x40, 0, SCREEN >> 8, *more, 0x41, 0, LIST >> 8]
    machine.memory[DLIST:], machine.memory[DMACTL] = (0, LIST >> 8), dmactl
    machine.run(frames=1)


def colours(machine, line, start=0x30, end=0xD0):
    """Two pixels for each colour clock."""
    row = machine.screen[line - 8, 2 * (start - LEFT_EDGE) : 2 * (end - LEFT_EDGE)]
    known = {tuple(machine.palette[value]): value for value in range(255, -1, -1)}
    return [known[tuple(pixel)] for pixel in row]


def stolen(machine, line):
    """The cycles of a line that a stream of stores does not get."""
    machine.memory[CODE:] = [0x48] * 0x1000 + [0x4C, 0, CODE >> 8]  # PHA: two reads and a write
    machine.cpu.pc = CODE
    while machine.beam[0] != line - 1:
        machine.step()
    model, got = machine.model, set()
    while machine.beam[0] <= line:
        machine.step()
        cycles = model.events()[np.isin(model.events()["kind"], (1, 2))]
        got |= set(cycles["line_clock"][cycles["line"] == line].tolist())
    return set(range(114)) - got


@pytest.mark.parametrize(
    ("mode", "dmactl", "line", "expected"),
    [
        (2, 0x22, 4, REFRESH),
        (2, 0x22, 8, {1} | REFRESH),
        (2, 0x2E, 9, {0, 2, 3, 4, 5} | REFRESH),
        (2, 0x26, 9, {0} | REFRESH),
        # Names and characters leave room for one refresh, just before the last character.
        (2, 0x22, 16, {1, 6, 7, 98, *range(18, 97, 2), *range(21, 100, 2)}),
        (2, 0x22, 17, {*range(21, 100, 2), *(cycle + 1 for cycle in REFRESH)}),
        (2, 0x23, 17, {*range(13, 106, 2), *(cycle + 1 for cycle in REFRESH)}),
        (7, 0x22, 17, {*range(21, 98, 4), *(cycle + 1 for cycle in REFRESH)}),
        (8, 0x21, 16, {1, 6, 7, *range(28, 85, 8)} | REFRESH),
        (8, 0x21, 17, REFRESH),
        (0xB, 0x22, 16, {1, 6, 7, *range(20, 97, 4)} | REFRESH),
        (0xF, 0x22, 16, {1, 6, 7, *range(20, 99, 2)} | REFRESH),
        (0x1E, 0x22, 16, {1, 6, 7, *range(14, 105, 2)} | REFRESH),  # HSCROL is 5
    ],
)
def test_the_cycles_that_dma_takes(atari, mode, dmactl, line, expected):
    atari.memory[HSCROL] = 5
    show(atari, mode, dmactl=dmactl)
    assert stolen(atari, line) == expected


def unpacked(data, bits):
    return np.unpackbits(np.uint8(data)).reshape(-1, bits) @ (1 << np.arange(bits)[::-1])


@pytest.mark.parametrize(
    ("mode", "height", "length", "bits"),
    [
        (8, 8, 10, 2),
        (9, 4, 10, 1),
        (10, 4, 20, 2),
        (11, 2, 20, 1),
        (12, 1, 20, 1),
        (13, 2, 40, 2),
        (14, 1, 40, 2),
        (15, 1, 40, 1),
    ],
)
def test_bitmap_modes(atari, mode, height, length, bits):
    show(atari, mode, mode)
    choices = [0x74, 0x7A] if mode == 15 else [BACKGROUND, *PLAYFIELD]
    for line in range(2 * height):
        start = SCREEN + line // height * length
        pixels = unpacked(list(atari.memory[start : start + length]), bits)
        assert colours(atari, 16 + line) == list(
            np.repeat(choices, 1)[pixels.repeat(320 // len(pixels))]
        )
    assert set(colours(atari, 16 + 2 * height)) == {BACKGROUND}


@pytest.mark.parametrize(("mode", "height"), [(2, 8), (3, 10), (4, 8), (5, 16), (6, 8), (7, 16)])
def test_character_modes(atari, mode, height):
    atari.memory[CHACTL] = 2  # inverse video
    show(atari, mode)
    for line in range(height):
        expected = []
        for name in atari.memory[SCREEN : SCREEN + (20 if mode >= 6 else 40)]:
            row = line // 2 if height == 16 else line % 8
            data = atari.memory[FONT + (name & (63 if mode >= 6 else 127)) * 8 + row]
            if mode >= 6:
                expected += [[BACKGROUND, PLAYFIELD[name >> 6]][bit] for bit in unpacked([data], 1)]
            elif mode >= 4:
                choices = [BACKGROUND, *PLAYFIELD[:2], PLAYFIELD[2 + (name >> 7)]]
                expected += [choices[pair] for pair in unpacked([data], 2)]
            else:
                is_blank = mode == 3 and (line < 2 if name & 0x60 == 0x60 else line >= 8)
                data = (0 if is_blank else data) ^ (0xFF if name >> 7 else 0)
                expected += [[0x74, 0x7A][bit] for bit in unpacked([data], 1)]
        assert colours(atari, 16 + line) == list(np.repeat(expected, 320 // len(expected)))


@pytest.mark.parametrize("scroll", [0, 1, 6, 15])
def test_a_scrolled_line_is_a_window_on_a_wider_one(atari, scroll):
    atari.memory[HSCROL] = scroll
    show(atari, 0x1E, 0x0E)
    choices = np.array([BACKGROUND, *PLAYFIELD])
    wide = choices[unpacked(list(atari.memory[SCREEN : SCREEN + 88]), 2)].repeat(2)
    assert colours(atari, 16) == list(wide[32 - 2 * scroll :][:320])
    assert colours(atari, 17) == list(wide[2 * 192 :])
    assert set(colours(atari, 16, 0x2C, 0x30) + colours(atari, 16, 0xD0, 0xD4)) == {BACKGROUND}


def test_vertical_scrolling_shortens_both_ends_of_a_region(atari):
    show(atari, 2, 2, 2)
    plain = [colours(atari, line) for line in range(16, 40)]
    atari.memory[VSCROL] = 3
    show(atari, 0x22, 0x22, 2)
    assert [colours(atari, line) for line in range(16, 33)] == plain[3:20]
    assert set(colours(atari, 33)) == {BACKGROUND}


@pytest.mark.parametrize(
    ("prior", "colour_of", "delay"),
    [
        (0x40, lambda pixel: BACKGROUND | pixel, 0),
        (0xC0, lambda pixel: BACKGROUND | pixel << 4 if pixel else 0x90, 0),
        (0x80, lambda pixel: [*PLAYERS, *PLAYFIELD, *[BACKGROUND] * 4, *PLAYFIELD][pixel], 1),
    ],
)
def test_gtia_modes(atari, prior, colour_of, delay):
    atari.memory[PRIOR] = prior
    show(atari, 15)
    pixels = unpacked(list(atari.memory[SCREEN : SCREEN + 40]), 4).repeat(4)
    row = atari.screen[8, 2 * (0x30 + delay - LEFT_EDGE) :][:320]
    assert (row == atari.palette[list(map(colour_of, pixels))]).all()


@pytest.mark.parametrize(
    ("prior", "player", "playfield", "expected"),
    [
        (1, 3, 0, PLAYERS[3]),
        (2, 1, 0, PLAYERS[1]),
        (2, 2, 2, PLAYFIELD[2]),
        (4, 0, 2, PLAYFIELD[2]),
        (8, 0, 1, PLAYFIELD[1]),
        (8, 3, 2, PLAYERS[3]),
        (0, 0, 1, PLAYERS[0] | PLAYFIELD[1]),
        (5, 0, 0, 0),
    ],
)
def test_priority_and_collisions(atari, prior, player, playfield, expected):
    atari.memory[SCREEN:] = [0x55 * (playfield + 1)] * 40
    atari.memory[PRIOR], atari.memory[SIZEP0 + player] = prior, 1
    atari.memory[HPOSP0 + player], atari.memory[GRAFP0 + player] = 0x80, 0b10100000
    show(atari, 14)
    atari.memory[HITCLR] = 0
    atari.run(frames=1)
    under = PLAYFIELD[playfield]
    assert colours(atari, 16, 0x7F, 0x87)[::2] == [under, *([expected] * 2 + [under] * 2) * 2][:8]
    assert atari.memory[P0PF + player] == 1 << playfield
    assert atari.memory[P0PL + player] == 0


def test_a_peek_in_mid_line_finds_the_collisions_up_to_the_beam(atari):
    atari.memory[SCREEN:] = [0x55] * 40
    atari.memory[HPOSP0], atari.memory[GRAFP0] = 0x80, 0x80
    show(atari, 14)
    atari.memory[HITCLR] = 0
    while atari.beam[0] < 16:
        atari.run(clocks=8)
    while atari.beam[0] == 16:
        before, is_passed = atari.model.save(), 2 * atari.beam[1] > 0x80
        assert atari.memory[P0PF] == atari.model.chip_registers()["GTIA"]["P0PF"] == is_passed
        assert atari.model.save() == before
        atari.step()


@pytest.mark.parametrize(
    ("dmactl", "address", "vdelay", "lines"),
    [(0x3E, 0x8464, 0, [100]), (0x2E, 0x8232, 0, [100, 101]), (0x2E, 0x8232, 0x10, [101, 102])],
)
def test_player_dma(atari, dmactl, address, vdelay, lines):
    atari.memory[0x8000:] = bytes(0x800)
    atari.memory[address], atari.memory[PMBASE], atari.memory[HPOSP0] = 0x80, 0x80, 0x40
    atari.memory[GRACTL], atari.memory[VDELAY] = 3, vdelay
    show(atari, 14, dmactl=dmactl)
    lit = (atari.screen[:, 2 * (0x40 - LEFT_EDGE)] == atari.palette[PLAYERS[0]]).all(axis=1)
    assert list(np.flatnonzero(lit) + 8) == lines


@pytest.mark.parametrize(("name", "lines"), [("atari", 312), ("atari-ntsc", 262)])
def test_a_frame_ends_as_line_248_starts(name, lines):
    machine = kit.Machine(name)
    machine.run(frames=1)
    start = machine.clock - machine.beam[1]
    machine.run(frames=3)
    assert machine.beam[0] == 248
    assert machine.clock - machine.beam[1] - start == 3 * 114 * lines


def test_wsync_then_a_colour_in_the_middle_of_the_next_line(boot):
    """From cycle 104: 10 cycles end the line, and with 9 refreshes the 57th after is cycle 65."""
    machine = boot(
        """
        .start  LDA #0 : STA &D40E : STA &D400
        .again  LDA #0 : STA &D01A
        .wait   LDA &D40B : CMP #50 : BNE wait
                LDA #&0E : STA &D40A
                FOR n, 1, 30 : NOP : NEXT
                BIT 0
                STA &D01A : STA &D40A : STA &D40A : JMP again
        """,
        machine="atari",
    )
    machine.run(frames=2)
    (write,) = [each for each in machine.run(frames=1).writes("COLBK") if each.value]
    assert (write.line, write.clock, write.in_blank) == (101, 65, False)
    assert colours(machine, 101, 0x82, 0x84) == [0, 0, 0x0E, 0x0E]


def test_a_dli_is_entered_on_cycle_10_at_the_soonest(boot):
    """It is raised on cycle 8. Then come up to 2 of the JMP, 7 for the NMI and 11 in the OS."""
    machine = boot(
        """
        .start  LDA #LO(list) : STA &230 : LDA #HI(list) : STA &231
                LDA #LO(dli) : STA &200 : LDA #HI(dli) : STA &201
                LDA #&C0 : STA &D40E
        .idle   JMP idle
        .dli    RTI
        .list   EQUB &70, &F0, &80, &90, &80, &A0, &41 : EQUW list
        """,
        machine="atari",
    )
    machine.run(frames=3)
    dli = machine.run(frames=20).routine("dli")
    assert (dli.lines, dli.interrupts) == ({23, 24, 26, 27, 30}, {"DLI"})
    # One refresh falls on cycle 25, and for the latest start another on 29.
    assert (dli.latency.min, dli.latency.max) == (1 + 7 + 11 + 1, 3 + 7 + 11 + 2)
    assert dli.cycles.max == 6


def test_a_playfield_that_misses_its_stop_is_named(boot):
    machine = boot(
        """
        .start  LDA #LO(list) : STA &230 : LDA #HI(list) : STA &231
        .again  INX : STX &D404 : JMP again
        .list   EQUB &70, &52, 0, &30, &12, &12, &41 : EQUW list
        """,
        machine="atari",
    )
    machine.run(frames=5)
    assert ["failed to stop" in each.feature for each in machine.not_emulated] == [True]
