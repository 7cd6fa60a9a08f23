"""Mode 7. Expected values follow the SAA5050's data sheet, and jsbeeb's notes on a real Master."""

import numpy as np
import pytest

BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE = range(8)
FLASH, STEADY, NORMAL, DOUBLE, MOSAIC = 8, 9, 12, 13, 16
CONCEAL, JOIN, SEPARATE, BLACK_GROUND, NEW_GROUND, HOLD, RELEASE = 24, 25, 26, 28, 29, 30, 31
BLOCK, SPACE = 0x7F, 0x20
MOSAICS = MOSAIC + WHITE


def colours(picture):
    return (picture // 255 * np.array([1, 2, 4], np.uint8)).sum(axis=2)


@pytest.fixture
def showing(boot):
    def showing(*rows, code=".idle JMP idle", **options):
        machine = boot(f"\nLDA #10 : STA &FE00 : LDA #32 : STA &FE01\n{code}", **options)
        for number, row in enumerate(rows):
            machine.memory[0x7C00 + 40 * number :] = bytes(row)
        machine.run(frames=20)  # into the part of the flash cycle that shows
        return machine

    return showing


def cells(machine):
    """By row and column, each cell's twenty half-lines of sixteen pixels."""
    x, y, _ = machine.model.video.placement()
    return colours(machine.screen[y : y + 500, x : x + 640]).reshape(25, 20, 40, 16).swapaxes(1, 2)


def middles(machine, length, row=0):
    return cells(machine)[row, :length, 10, 12].tolist()


@pytest.mark.parametrize("name", ["bbc", "master"])
def test_the_picture_is_40_cells_by_25_and_is_not_reported(showing, name):
    machine = showing(*[[RED, NEW_GROUND] + [SPACE] * 38] * 25, machine=name)
    assert machine.screen.shape == (576, 768, 3)
    assert machine.display.shape == (250, 640, 3)
    assert (colours(machine.display)[:, 16:] == RED).all()
    assert machine.not_emulated == []


def test_a_mosaic_has_six_blocks(showing):
    bits = 0x01, 0x02, 0x04, 0x08, 0x10, 0x40
    shown = cells(showing([MOSAICS, *(SPACE | bit for bit in bits)]))[0, 1:7]
    for index, cell in enumerate(shown):
        expected = np.zeros((20, 16))
        top, bottom = [(0, 6), (6, 14), (14, 20)][index // 2]
        expected[top:bottom, 8 * (index % 2) :][:, :8] = WHITE
        assert (cell == expected).all()


def test_separated_blocks_lose_their_left_and_lower_edges(showing):
    cell = cells(showing([MOSAICS, SEPARATE, BLOCK]))[0, 2]
    assert np.flatnonzero(~cell.any(axis=1)).tolist() == [4, 5, 12, 13, 18, 19]
    assert np.flatnonzero(~cell.any(axis=0)).tolist() == [0, 1, 2, 8, 9, 10]


def test_every_letter_has_its_own_shape_and_capitals_show_among_mosaics(showing):
    rows = range(32, 72), range(72, 112), range(112, 128), [MOSAICS, ord("A") | 0x80]
    shown = cells(showing(*rows))
    assert len({cell.tobytes() for cell in shown[:3].reshape(-1, 20, 16)[:96]}) == 96
    assert (shown[3, 1] == shown[0, ord("A") - 32]).all()


def test_diagonals_are_rounded_and_both_fields_show_the_same(showing):
    machine = showing(b"/T")
    slash, tee = cells(machine)[0, :2]
    assert (slash[0::2] != slash[1::2]).any()
    assert (tee[0::2] == tee[1::2]).all()
    first = machine.screen
    machine.run(frames=1)
    assert (machine.screen == first).all()


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ([MOSAIC + RED, BLOCK, MOSAIC + GREEN, BLOCK], "0102"),
        ([MOSAICS, BLOCK, HOLD, MOSAIC + YELLOW, HOLD], "07773"),
        ([MOSAICS, BLOCK, HOLD, RELEASE, HOLD, HOLD], "077777"),
        ([MOSAICS, BLOCK, HOLD, RELEASE, STEADY], "07770"),
        ([MOSAICS, BLOCK, MOSAIC + YELLOW, HOLD, HOLD], "07000"),
        ([MOSAICS, BLOCK, HOLD, WHITE, MOSAICS, HOLD], "077700"),
        ([MOSAICS, BLOCK, HOLD, NORMAL, DOUBLE, HOLD], "077700"),
        ([MOSAICS, BLOCK, HOLD, CONCEAL, BLOCK, MOSAIC + GREEN, BLOCK], "0770002"),
        ([YELLOW, NEW_GROUND, SPACE, BLACK_GROUND], "0330"),
        ([MOSAICS, MOSAIC + BLACK, BLOCK], "007"),
    ],
)
def test_control_codes_act_at_their_cell_or_after_it(showing, row, expected):
    assert middles(showing(row), len(row)) == list(map(int, expected))


def test_each_row_starts_afresh(showing):
    machine = showing([MOSAIC + RED, NEW_GROUND, HOLD, *[BLOCK] * 37], [HOLD, SPACE, BLOCK])
    assert middles(machine, 3, row=1) == [BLACK, BLACK, WHITE]


def test_double_height_takes_two_rows_and_hides_what_is_not_double(showing):
    row = [ord("A"), DOUBLE, ord("A")]
    shown = cells(showing(row, row, row))
    assert (np.vstack(shown[:2, 2]) == shown[0, 0].repeat(2, axis=0)).all()
    assert not shown[1, 0].any()
    assert (shown[2] == shown[0]).all()


def test_flashing_is_off_for_16_fields_in_64(showing):
    machine, seen = showing([MOSAICS, FLASH, BLOCK, STEADY, BLOCK]), []
    for _ in range(64):
        machine.run(frames=1)
        seen.append(tuple(colours(machine.display[5:6])[0, [40, 72]]))
    assert (seen.count((BLACK, WHITE)), seen.count((WHITE, WHITE))) == (16, 48)


@pytest.mark.parametrize("column", [0, 39])
def test_the_cursor_underlines_its_cell(boot, column):
    machine = boot(f"""
    LDA #10 : STA &FE00 : LDA #18 : STA &FE01
    LDA #31 : JSR OSWRCH : LDA #{column} : JSR OSWRCH : LDA #3 : JSR OSWRCH : RTS
    """)
    machine.run(frames=3)
    lines, across = np.nonzero(colours(machine.display))
    assert (set(lines), list(across)) == ({39}, list(range(16 * column, 16 * column + 16)))


@pytest.mark.parametrize(
    ("write", "text", "tears"),
    [
        ("LDA &70 : STA &FE21", b"A", False),
        ("LDA &70 : AND #1 : ORA #&4A : STA &FE20", b"A", False),
        ("LDA #&48 : STA &FE20 : LDA #&4A : STA &FE20", b"A", True),
    ],
)
def test_only_leaving_teletext_tears_it(showing, write, text, tears):
    machine = showing(*[text * 40] * 25, code=f"STA &70 : .again INC &70 : {write} : JMP again")
    kinds = {hazard.kind for hazard in machine.run(frames=4).hazards}
    assert kinds == ({"mid-line-write"} if tears else set())


def test_a_write_shows_only_on_the_lines_that_are_yet_to_come(showing):
    machine = showing([MOSAICS], code="SEI : .idle JMP idle")
    while machine.beam[0] != 4 or machine.beam[1] < 90:
        machine.step()
    machine.memory[0x7C01] = BLOCK
    machine.run(frames=1)
    assert colours(machine.display)[:10, 20].tolist() == [BLACK] * 5 + [WHITE] * 5
