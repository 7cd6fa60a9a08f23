"""The CRTC, the Video ULA and the monitor. Expected values are worked out from their registers."""

import numpy as np
import pytest

BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE = range(8)


def colours(picture):
    return (picture // 255 * np.array([1, 2, 4], np.uint8)).sum(axis=2)


@pytest.fixture
def in_mode(boot):
    """A machine in a mode, with no cursor and no interrupts, running `code`."""

    def in_mode(mode, code=".idle JMP idle"):
        machine = boot(f"""
        MACRO crtc register, value : LDA #register : STA &FE00 : LDA #value : STA &FE01 : ENDMACRO
        MACRO vsync : LDA #2 : STA &FE4D : .wait BIT &FE4D : BEQ wait : ENDMACRO
        MACRO lines n
            LDX #n : .line FOR i, 1, 60 : NOP : NEXT
            BIT 0 : DEX : BNE line
        ENDMACRO
        .start LDA #22 : JSR OSWRCH : LDA #{mode} : JSR OSWRCH : SEI : crtc 10, 32
        .ready {code}
        """)
        machine.run(until="ready")
        machine.run(frames=2)
        return machine

    return in_mode


def set_crtc(machine, **registers):
    for name, value in registers.items():
        machine.memory[0xFE00:0xFE02] = int(name[1:]), value
    machine.run(frames=3)


@pytest.mark.parametrize(
    ("mode", "base", "height", "pixels"),
    [
        (0, 0x3000, 256, [7, 0, 0, 7, 0, 0, 7, 7]),
        (1, 0x3000, 256, [3, 3, 0, 0, 1, 1, 7, 7]),
        (2, 0x3000, 256, [6, 6, 6, 6, 5, 5, 5, 5]),
        (3, 0x4000, 250, [7, 0, 0, 7, 0, 0, 7, 7]),
        (4, 0x5800, 256, [7, 7, 0, 0, 0, 0, 7, 7, 0, 0, 0, 0, 7, 7, 7, 7]),
        (5, 0x5800, 256, [3] * 4 + [0] * 4 + [1] * 4 + [7] * 4),
        (6, 0x6000, 250, [7, 7, 0, 0, 0, 0, 7, 7, 0, 0, 0, 0, 7, 7, 7, 7]),
    ],
)
def test_each_mode_draws_a_byte(in_mode, mode, base, height, pixels):
    machine = in_mode(mode)
    machine.memory[base + 8 + 2] = 0b0011_1001 if mode == 2 else 0b1001_0011
    machine.run(frames=1)
    expected = np.zeros((height, 640), int)
    expected[2, len(pixels) : 2 * len(pixels)] = pixels
    assert np.array_equal(colours(machine.display), expected)


def test_text_modes_leave_two_lines_between_rows(in_mode):
    machine = in_mode(6)
    machine.memory[0x6000:0x8000] = b"\xff" * 0x2000
    machine.run(frames=1)
    assert colours(machine.display)[:20, 0].tolist() == ([WHITE] * 8 + [BLACK] * 2) * 2


@pytest.mark.parametrize(("mode", "base"), [(0, 0x3000), (3, 0x4000), (4, 0x5800), (6, 0x6000)])
def test_the_screen_wraps_from_the_top_of_ram_to_its_base(in_mode, mode, base):
    machine = in_mode(mode)
    machine.memory[base] = 0xFF
    set_crtc(machine, r12=0x0F, r13=0xFF)  # the last character of RAM
    width = 8 if mode < 4 else 16
    assert np.argwhere(colours(machine.display)).tolist() == [[0, width + x] for x in range(width)]


def field_lengths(machine):
    machine.run(frames=1)
    return sorted(round(machine.run(frames=1).clocks / 64) / 2 for _ in range(2))


def test_a_field_is_312_lines_and_a_half_with_interlace(in_mode):
    machine = in_mode(4)
    assert field_lengths(machine) == [312.5, 312.5]
    assert abs(machine.run(frames=100).clocks - 4_000_000) < 3
    set_crtc(machine, r8=0)
    assert field_lengths(machine) == [312, 312]
    set_crtc(machine, r4=30, r5=5, r7=20, r9=9)
    assert field_lengths(machine) == [31 * 10 + 5] * 2


def test_frames_still_end_with_no_vsync(in_mode):
    machine = in_mode(4)
    set_crtc(machine, r7=100)
    assert field_lengths(machine) == [384, 384]


def test_the_syncs_place_the_picture(in_mode):
    machine = in_mode(4)
    machine.memory[0x5800] = 0x80

    def corner():
        machine.run(frames=2)
        return np.argwhere(colours(machine.screen))[0]

    before = corner()
    set_crtc(machine, r2=47, r7=34)
    assert machine.screen.shape == (576, 768, 3)
    assert (corner() - before).tolist() == [8 * 2, 2 * 16]


@pytest.mark.parametrize("mode", [0, 3, 4, 6])
def test_both_fields_put_a_line_on_the_same_row(in_mode, mode):
    machine = in_mode(mode)
    machine.memory[0x7000] = 0xFF
    screens = [machine.run(frames=1) and machine.screen for _ in range(2)]
    assert screens[0].any()
    assert np.array_equal(*screens)


def test_a_palette_write_acts_where_the_beam_is(in_mode):
    machine = in_mode(
        0,
        """
        crtc 8, 0
        .frame vsync : LDA #&07 : STA &FE21 : lines 100 : LDA #&06 : STA &FE21 : JMP frame""",
    )
    write = machine.run(frames=1).writes("ULA_PALETTE")[-1]
    assert not write.in_blank
    picture = colours(machine.display)
    assert np.argwhere(picture == RED)[0].tolist() == [write.line, write.clock * 8]
    assert (picture[write.line + 1 :, ::8] == RED).all()


def test_a_write_to_screen_memory_shows_only_ahead_of_the_beam(in_mode):
    machine = in_mode(
        0,
        """
        crtc 8, 0
        .frame vsync : LDA #0 : FOR i, 0, 7 : STA &3000 + 640 * 8 + 320 + i : NEXT
        lines 97 : LDA #&FF : FOR i, 7, 0, -1 : STA &3000 + 640 * 8 + 320 + i : NEXT
        JMP frame""",
    )
    trace = machine.run(frames=1)
    writes = [trace.writes(0x3000 + 640 * 8 + 320 + row)[-1] for row in range(8)]
    in_time = [(write.line, write.clock) <= (64 + row, 40) for row, write in enumerate(writes)]
    assert 0 < sum(in_time) < 8
    assert (colours(machine.display)[64:72, 320] == WHITE).tolist() == in_time


def test_restarting_the_crtc_in_mid_field_shows_a_second_screen(in_mode):
    """Sixteen rows from one address, then twenty-three from another, with vsync in those."""
    machine = in_mode(
        4,
        """
        crtc 8, 0
        .frame vsync : crtc 12, &0B : crtc 7, 127
        lines 60 : crtc 4, 15 : crtc 12, &08
        lines 128 : crtc 4, 22 : crtc 6, 16 : crtc 7, 19 : JMP frame""",
    )
    machine.memory[0x4000], machine.memory[0x5800] = 0x40, 0x80
    trace = machine.run(frames=4)
    assert np.argwhere(colours(machine.display)).tolist() == [[0, 0], [0, 1], [128, 2], [128, 3]]
    assert field_lengths(machine) == [312, 312]
    assert trace.writes("CRTC_DATA")[-1].line == 282 + 60 + 128 - 312  # lines count on


def test_flashing_colours_follow_the_control_registers_bit(in_mode):
    machine = in_mode(2)
    machine.memory[0x3000] = 0xC3  # colour 9
    seen = []
    for control in 0xF4, 0xF5:
        machine.memory[0xFE20] = control
        machine.run(frames=1)
        seen.append(colours(machine.display)[0, 0])
    assert seen == [RED, CYAN]


@pytest.mark.parametrize(("mode", "width"), [(0, 8), (1, 16), (2, 32), (4, 16), (5, 32)])
def test_the_cursor_is_one_character_wide(in_mode, mode, width):
    machine = in_mode(mode)
    set_crtc(machine, r10=7)
    assert np.argwhere(colours(machine.display)).tolist() == [[7, x] for x in range(width)]
