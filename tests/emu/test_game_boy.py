"""The Game Boy's chips. Expected values are from Pan Docs."""

import random
from itertools import pairwise

import pytest

LCDC, STAT, SCY, SCX, LY, LYC, DMA, BGP, OBP0, OBP1, WY, WX = range(0xFF40, 0xFF4C)
OAM, LINE, FRAME = 0xFE00, 456, 70_224
NOPS = "Loop:\nds 4000, 0\njp Loop\n"


def samples(machine, line, address, clocks=LINE):
    """What an address holds at each M-cycle from the start of a line, by clock."""
    machine.run(frames=1)
    machine.run(clocks=(line - 144) % 154 * LINE - 40)
    while machine.beam[0] != line:
        machine.step()
    start, found = machine.clock - machine.beam[1], {}
    while machine.clock < start + clocks:
        found[machine.clock - start] = machine.memory[address]
        machine.step()
    return found


def test_the_state_that_the_boot_rom_leaves(boot_gb):
    machine = boot_gb(NOPS)
    cpu = machine.cpu
    assert (cpu.af, cpu.bc, cpu.de, cpu.hl) == (0x01B0, 0x0013, 0x00D8, 0x014D)
    assert (cpu.pc, cpu.sp) == (0x0100, 0xFFFE)
    expected = {0xFF00: 0xCF, 0xFF02: 0x7E, 0xFF04: 0xAB, 0xFF07: 0xF8, 0xFF0F: 0xE1, 0xFF10: 0x80}
    expected |= {0xFF11: 0xBF, 0xFF26: 0xF1, LCDC: 0x91, STAT: 0x85, LY: 0, BGP: 0xFC}
    assert {address: machine.memory[address] for address in expected} == expected


@pytest.mark.parametrize(
    ("registers", "objects", "dots"),
    [
        ({}, [], 172),
        ({SCX: 4}, [], 176),
        ({LCDC: 0xB1, WX: 47, SCX: 2}, [], 172 + 2 + 6),
        ({LCDC: 0x93}, [13, 21], 172 + 2 * 6),
        ({LCDC: 0x93}, [8, 16, 24, 32], 172 + 4 * 11),
        ({LCDC: 0x93}, [13] * 12, 172 + 10 * 6),  # only ten are fetched
        ({}, [8, 16], 172),
    ],
)
def test_the_length_of_mode_3(boot_gb, registers, objects, dots):
    machine = boot_gb("ds 16000, 0\njp $150")
    for address, value in registers.items():
        machine.memory[address] = value
    machine.memory[OAM:] = [byte for x in objects for byte in (16, x, 0, 0)]
    modes = [stat & 3 for stat in samples(machine, 2, STAT).values()]
    assert (4 * modes.count(2), 4 * modes.count(3)) == (80, dots)


def test_ly_is_0_for_nearly_all_of_line_153(boot_gb):
    values = list(samples(boot_gb("ds 16000, 0\njp $150"), 153, LY).values())
    assert values.count(153) <= 2
    assert set(values[3:]) == {0}


@pytest.mark.parametrize("seed", range(25))
def test_a_line_is_the_same_drawn_whole_or_by_the_dot(boot_gb, seed):
    """A write in mode 3 makes the PPU go by the dot, even if it changes nothing."""
    generator = random.Random(seed)
    machine = boot_gb("ld hl, $FF42\nld a, [hl]\n:\nREPT 900\nld [hl], a\nENDR\njp :-\n" + NOPS)
    machine.memory[0x8000:] = generator.randbytes(0x2000)
    machine.memory[OAM:] = [generator.randrange(170) for _ in range(160)]
    for address in SCY, SCX, BGP, OBP0, OBP1:
        machine.memory[address] = generator.randrange(256)
    machine.memory[WY], machine.memory[WX] = generator.randrange(100), generator.randrange(166)
    machine.memory[LCDC] = generator.randrange(256) | 0x80
    machine.run(frames=2)
    by_dot = machine.screen
    machine.cpu.pc = machine.program.symbols["Loop"]
    machine.run(frames=2)
    assert (machine.screen == by_dot).all()


def test_stat_sources_share_one_line(boot_gb):
    """While LYC matches, mode 0 makes no new edge."""
    source = """
        ld a, 2
        ldh [$FFFF], a
        ei
    :   halt
        jr :-
        SECTION "STAT", ROM0[$48]
        Stat: reti
    """
    machine = boot_gb(source)
    machine.memory[LYC], machine.memory[STAT] = 10, 0x48
    machine.run(frames=1)
    calls = machine.run(frames=1).routine("Stat").activations
    assert {each.line for each in calls if each.clock > 80 + 172} == set(range(144)) - {10}


@pytest.mark.parametrize(
    ("stat", "lyc", "register", "value", "requests"),
    [
        (0x40, 99, LYC, 10, True),
        (0x40, 10, LYC, 10, False),
        (0x00, 10, STAT, 0x40, True),
        (0x40, 10, STAT, 0x48, False),
    ],
)
def test_a_write_requests_a_stat_interrupt_only_if_the_line_rises(
    boot_gb, stat, lyc, register, value, requests
):
    machine = boot_gb(NOPS)
    machine.memory[STAT], machine.memory[LYC] = stat, lyc
    machine.run(clocks=10 * LINE + 200)
    machine.memory[0xFF0F], machine.memory[register] = 0, value
    machine.step()
    assert (machine.beam[0], bool(machine.memory[0xFF0F] & 2)) == (10, requests)


@pytest.mark.parametrize(("control", "period"), [(4, 1024), (5, 16), (6, 64), (7, 256)])
def test_the_timers_period(boot_gb, control, period):
    source = f"""
        ld a, 256 - 20
        ldh [$FF06], a
        ldh [$FF05], a
        ld a, {control}
        ldh [$FF07], a
        ld a, 4
        ldh [$FFFF], a
        ei
    :   halt
        jr :-
        SECTION "Timer", ROM0[$50]
        Tick: reti
    """
    ticks = boot_gb(source).run(frames=2).routine("Tick")
    starts = [each.start for each in ticks.activations]
    assert {later - sooner for sooner, later in pairwise(starts)} == {20 * period}
    assert (ticks.interrupts, ticks.cycles.max) == ({"timer"}, 16)


def test_frames_end_with_the_lcd_off(boot_gb):
    machine = boot_gb("xor a\nldh [$FF40], a\nhalt")
    machine.run(frames=2)
    assert machine.run(frames=3).clocks == 3 * FRAME
    assert (machine.screen == 255).all()


def test_oam_dma_takes_160_m_cycles(boot_gb):
    source = """
        Wait: jr Wait
        LOAD "Copier", HRAM
        Copy:
            ld a, $C1
            ldh [$FF46], a
            ld a, b
        :   dec a
            jr nz, :-
            ld a, [$FE00]
            ret
        ENDL
    """
    machine = boot_gb(source)
    machine.memory[LCDC] = 0
    machine.memory["Copy":] = machine.memory[0x152:0x160]
    machine.memory[0xC100:] = range(1, 161)
    late, early = machine.call("Copy", b=40), machine.call("Copy", b=38)
    assert (early.a, [hazard.kind for hazard in early.trace.hazards]) == (0xFF, ["lost-read"])
    assert (late.a, late.trace.hazards) == (1, [])
    assert machine.memory[OAM : OAM + 160] == bytes(range(1, 161))


def test_the_joypad(boot_gb):
    machine = boot_gb(NOPS)
    machine.hold("start", "LEFT")
    lines = []
    for select in 0x10, 0x20, 0x30:
        machine.memory[0xFF00] = select
        lines.append(machine.memory[0xFF00])
    assert lines == [0xD7, 0xED, 0xFF]


def test_serial_with_no_partner_shifts_in_ones(boot_gb):
    machine = boot_gb(NOPS)
    machine.memory[0xFF01], machine.memory[0xFF02] = 0x41, 0x81
    machine.run(clocks=7 * 512 - 20)
    assert machine.memory[0xFF02] == 0xFF
    machine.run(clocks=512 + 20)
    assert (machine.memory[0xFF01:0xFF03], machine.memory[0xFF0F] & 8) == (b"\xff\x7f", 8)


def test_sound_registers_read_back_with_their_unused_bits_set(boot_gb):
    machine = boot_gb(NOPS)
    machine.memory[0xFF10:] = bytes(0x16)
    masks = "80 3F 00 FF BF FF 3F 00 FF BF 7F FF 9F FF BF FF FF 00 00 BF 00 00 F0"
    assert machine.memory[0xFF10:0xFF27] == bytes.fromhex(masks)


def test_a_rising_sweep_ends_its_note(boot_gb):
    """$400 rises to $600 within 1/128 s, and the step after that would pass $7FF."""
    machine = boot_gb(NOPS)
    machine.memory[0xFF10:] = 0x11, 0, 0xF0, 0x00, 0x84
    assert machine.memory[0xFF26] & 1
    machine.run(clocks=4_194_304 // 128)
    assert not machine.memory[0xFF26] & 1


BANKS = "".join(f'SECTION "{n}", ROMX[$4000], BANK[{n}]\ndb {n}\n' for n in range(1, 8))


@pytest.mark.parametrize(
    ("kind", "register", "bank_0_gives", "ram_reads"),
    [
        (0x03, 0x2000, 1, 0x5A),
        (0x06, 0x2100, 1, 0xFA),
        (0x13, 0x2000, 1, 0x5A),
        (0x1B, 0x2000, 0, 0x5A),
    ],
)
def test_bank_controllers(boot_gb, kind, register, bank_0_gives, ram_reads):
    machine = boot_gb(NOPS + BANKS, header=f"ds $147 - @, 0\ndb {kind}, 0, 2")
    seen = []
    for bank in 5, 8 + 2, 0:
        machine.memory[register] = bank
        seen.append(machine.memory[0x4000])
    assert seen == [5, 2, bank_0_gives]
    assert machine.memory[0xA000] == 0xFF
    machine.memory[0x0000], machine.memory[0xA000] = 0x0A, 0x5A
    assert machine.memory[0xA000] == ram_reads


@pytest.mark.parametrize(("ram", "bank_80_gives"), [(3, 1), (5, 0)])
def test_mbc3_has_seven_bits_of_rom_bank_and_mbc30_eight(boot_gb, ram, bank_80_gives):
    machine = boot_gb(NOPS + BANKS, header=f"ds $147 - @, 0\ndb $13, 0, {ram}")
    machine.memory[0x2000] = 0x80
    assert machine.memory[0x4000] == bank_80_gives


@pytest.mark.parametrize(("kind", "has_motor"), [(0x1B, False), (0x1E, True)])
def test_a_motor_takes_a_bit_of_the_ram_bank(boot_gb, kind, has_motor):
    machine = boot_gb(NOPS, header=f"ds $147 - @, 0\ndb {kind}, 0, 4")
    machine.memory[0x0000], machine.memory[0xA000], machine.memory[0x4000] = 0x0A, 0x5A, 8
    assert machine.memory[0xA000] == 0x5A * has_motor
    assert ["rumble" in each.feature for each in machine.not_emulated] == [True] * has_motor


@pytest.mark.parametrize(
    ("delay", "instruction", "corrupts"),
    [
        (-3, "inc de", False),
        (-2, "inc de", True),
        (16, "dec de", True),
        (17, "dec de", False),
        (5, "inc bc", False),
        (5, "inc e", False),
        (5, "ld [de], a", True),
        (5, "ld a, [de]", True),
    ],
)
def test_what_would_corrupt_oam_is_named(boot_gb, delay, instruction, corrupts):
    """The delays are those of blargg's oam_bug, which measured the first and the last to do it."""
    machine = boot_gb(f"""
        ld de, $FEF0
        xor a
        ldh [$FF40], a
        ld a, $81
        ldh [$FF40], a
        ds {LINE // 4 + delay}, 0
        {instruction}
        : jr :-
    """)
    start = machine.snapshot()
    machine.run(frames=2)
    assert machine.not_emulated == []  # OAM is all zeros
    machine.restore(start)
    machine.memory[0xFE00:] = range(160)
    machine.run(frames=2)
    named = [each.source.text.strip() for each in machine.not_emulated]
    assert named == [instruction] * corrupts


@pytest.mark.parametrize(("wx", "added"), [(47, 40), (48, None)])
def test_a_window_that_is_turned_off_adds_a_pixel_where_a_tile_starts(boot_gb, wx, added):
    machine = boot_gb(NOPS)
    machine.memory[0x8000:], machine.memory[BGP] = [0xF0, 0xFF] * 8, 0xE4
    machine.memory[LCDC], machine.memory[WX] = 0xB1, wx
    machine.run(frames=2)
    machine.run(clocks=20 * LINE)
    machine.memory[LCDC] = 0x91
    machine.run(frames=1)
    expected = ([0] * 4 + [85] * 4) * 20
    if added:
        expected.insert(added, 255)
    assert list(machine.screen[120, :, 0]) == expected[:160]


@pytest.mark.parametrize(
    ("lcdc", "wx", "scx", "is_named"),
    [(0xB1, 166, 0, True), (0xB1, 0, 3, True), (0xB1, 0, 8, False), (0x91, 166, 0, False)],
)
def test_the_windows_other_faults_are_named(boot_gb, lcdc, wx, scx, is_named):
    machine = boot_gb(NOPS)
    machine.memory[LCDC], machine.memory[WX], machine.memory[SCX] = lcdc, wx, scx
    assert ["window" in each.feature for each in machine.not_emulated] == [True] * is_named


def test_frames_end_though_the_lcd_is_restarted_before_each_vertical_blank(boot_gb):
    machine = boot_gb("Again: xor a\nldh [$FF40], a\nld a, $91\nldh [$FF40], a\njr Again")
    assert machine.run(clocks=10 * 70224 + 1000).frames == 10
