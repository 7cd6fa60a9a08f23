"""Each hazard, with a small program that has it and a near miss that does not."""

import json

import pytest

import kit

# The User VIA's timer 1 calls `irq` every 1,000 microseconds. Nothing else interrupts.
TIMER = """
    .start  SEI : LDA #&7F : STA &FE4E : STA &FE6E
            LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205
            LDA #&40 : STA &FE6B : LDA #&C0 : STA &FE6E
            LDA #LO(998) : STA &FE64 : LDA #HI(998) : STA &FE65
            CLI
    .idle   LDX #1 : LDY #2 : JMP idle
    .irq
"""


def found(machine, frames=6):
    """A survey on the way and one by replay must agree."""
    start = machine.snapshot()
    hazards = machine.run(frames, handlers=True).hazards
    machine.restore(start)
    assert machine.run(frames).hazards == hazards
    assert all(each.remedy.endswith(".") for each in hazards)
    return [(each.kind, each.source.text.strip()) for each in hazards]


def test_a_handler_that_changes_a_register(boot):
    machine = boot(TIMER + "LDX &FE64 : LDA &FC\nRTI")
    assert found(machine) == [("register-changed", "RTI")]
    assert machine.last_trace.hazards[0].message == "irq returned with X changed"
    assert found(boot(TIMER + "TXA : LDX &FE64 : TAX : LDA &FC : RTI")) == []


@pytest.mark.parametrize(
    ("body", "names"), [("inc b", ["B", "F"]), ("push bc\nld b, 1\npop bc", [])]
)
def test_flags_are_a_register_on_the_game_boy(boot_gb, body, names):
    machine = boot_gb(
        "Start: ld a, 1\nldh [$FFFF], a\nei\n.idle xor a\nhalt\njr .idle\n"
        f'SECTION "VBlank", ROM0[$40]\nVBlank: {body}\nreti'
    )
    messages = [each.message for each in machine.run(frames=3).hazards]
    assert messages == [f"VBlank returned with {', '.join(names)} changed"][: len(names)]


def test_a_handler_that_never_acknowledges(boot):
    assert found(boot(TIMER + "LDA &FE65 : LDA &FC\nRTI")) == [("unacknowledged", "RTI")]
    assert found(boot(TIMER + "LDA #&40 : STA &FE6E : LDA &FC : RTI")) == []  # it disables


@pytest.mark.parametrize("form", ["BIT &FE64\n{}\n", "{}\nBIT &FE64\n"])
@pytest.mark.parametrize(("turns", "kinds"), [(180, []), (200, ["overrun"])])
def test_a_handler_that_overruns_the_next(boot, form, turns, kinds):
    """A turn is 10 cycles, and the period is 2,000."""
    pause = f"LDA #{turns} : SEC : .pause SBC #1 : NOP : STA 0 : BNE pause"
    hazards = found(boot(TIMER + form.format(pause) + "LDA &FC : RTI"))
    assert [kind for kind, _ in hazards] == kinds


@pytest.mark.parametrize(("lines", "kinds"), [(7, []), (9, ["overrun"])])
def test_a_dli_that_the_next_interrupts(boot, lines, kinds):
    machine = boot(
        f"""
        .start  LDA #LO(list) : STA &230 : LDA #HI(list) : STA &231
                LDA #LO(dli) : STA &200 : LDA #HI(dli) : STA &201
                LDA #&C0 : STA &D40E
        .idle   JMP idle
        .dli    FOR line, 1, {lines} : STA &D40A : NEXT
        RTI
        .list   EQUB &70, &F0, &F0, &41 : EQUW list
        """,
        machine="atari",
    )
    assert [kind for kind, _ in found(machine)] == kinds


@pytest.mark.parametrize(
    ("top", "line", "kinds"),
    [(1, "PHA : PHA", 1), (2, "PHA : PHA", 0), (254, "PLA : PLA", 1), (253, "PLA : PLA", 0)],
)
def test_a_stack_that_wraps(boot, top, line, kinds):
    machine = boot(f": LDX #{top} : TXS\n{line}\n.idle JMP idle", machine="6502")
    assert found(machine, 1) == [("stack-wrap", line)] * kinds


@pytest.mark.parametrize("name", ["bbc", "atari", "x16", "6502"])
@pytest.mark.parametrize(
    ("line", "is_hazard"),
    [
        ("LDA &3001", True),
        ("INC &3001", True),
        ("BIT &3001 : BMI idle", True),
        ("LDA &3000", False),
        ("BIT &3001", False),
        ("LDX #1 : STA &3000,X", False),  # it reads before it writes
        ("LDA zero", False),
    ],
)
def test_a_read_of_ram_that_nothing_wrote(boot, name, line, is_hazard):
    machine = boot(f": LDA #0 : STA &3000\n{line}\n.idle JMP idle\n.zero EQUB 0", machine=name)
    assert found(machine, 1) == [("unwritten-read", line)] * is_hazard


def test_what_python_stores_is_written(boot_gb):
    source = "Start:\nld a, [$C000]\nld a, [$C001]\n.idle jr .idle"
    machine = boot_gb(source)
    machine.memory[0xC001] = 0
    assert found(machine, 1) == [("unwritten-read", "ld a, [$C000]")]


@pytest.mark.parametrize(
    ("data", "is_hazard"),
    [
        ("EQUB 1, 2, 9, 16, 24", True),
        ("EQUB &2C : LDA #1", False),
        ("EQUB &AD, 0, &20", False),
        ("FOR n, 1, 9 : EQUB &EA : NEXT", False),
    ],
)
def test_running_into_data(boot, data, is_hazard):
    machine = boot(
        f": LDA #0 : TAX : STA 2 : STA 3 : STA 0\nCLC\n{data}\n.idle JMP idle", machine="6502"
    )
    assert found(machine, 1) == [("data-executed", "CLC")] * is_hazard


def test_code_that_the_program_writes_is_code(boot):
    source = ": LDA #&60 : STA made : JSR made\n.idle JMP idle\n.made EQUD 0"
    assert found(boot(source, machine="6502"), 1) == []


def test_a_crash_is_shown_with_the_hazard_that_led_to_it(command, save):
    save("a.asm", "ORG &2000\n.start LDA #1\n.table EQUB 2, 2, 2, 2")
    result = command("run", "a.asm", "--machine", "6502", "--dialect", "beebasm")
    assert result.returncode == 1
    assert "a.asm:2:8: warning: before that, data-executed" in result.stderr


@pytest.mark.parametrize(("register", "kinds"), [("4, 37", 1), ("5, 2", 1), ("7, 33", 0)])
def test_a_frame_of_the_wrong_length(boot, register, kinds):
    number, value = register.split(", ")
    line = f"LDA #{value} : STA &FE01"
    source = f": LDA #22 : JSR OSWRCH : LDA #4 : JSR OSWRCH : LDA #{number} : STA &FE00"
    assert found(boot(f"{source}\n{line}\n.idle JMP idle"), 12) == [("frame-length", line)] * kinds


@pytest.mark.parametrize(("line", "kinds"), [(143, 1), (144, 0)])
def test_turning_the_lcd_off_outside_its_blank(boot_gb, line, kinds):
    wait = f".wait ldh a, [$FF44]\ncp {line}\njr nz, .wait\n"
    machine = boot_gb(f"Start:\n{wait}xor a\nldh [$FF40], a\n.idle jr .idle")
    assert found(machine, 3) == [("frame-length", "ldh [$FF40], a")] * kinds


@pytest.mark.parametrize(
    ("t1", "is_clean"), [(14537, False), (14540, True), (14579, True), (14583, False)]
)
def test_the_bbc_probe_tears_only_outside_its_clean_range(data, t1, is_clean):
    machine = kit.boot(data / "probes/bbc/split.6502", defines={"GUARD": 2, "T1": t1})
    machine.run(until="idle")
    machine.run(frames=4)
    assert {kind for kind, _ in found(machine)} == (set() if is_clean else {"mid-line-write"})


@pytest.mark.parametrize(("register", "kinds"), [("&D018", 1), ("&D016", 0)])
def test_an_atari_colour_tears_only_if_the_line_shows_it(boot, register, kinds):
    line = f"INX : INX : STX {register}"
    wait = ".wait LDA &D40B : CMP #50 : BNE wait : STA &D40A : FOR n, 1, 20 : NOP : NEXT"
    machine = boot(f"\n{wait}\n{line}\nSTA &D40A : STA &D40A : JMP wait", machine="atari")
    assert found(machine) == [("mid-line-write", line)] * kinds


@pytest.mark.parametrize(("change", "kinds"), [("%00000011", 1), ("%11000000", 0)])
def test_a_game_boy_palette_tears_only_if_the_line_shows_it(boot_gb, change, kinds):
    machine = boot_gb(
        f"Start: ldh a, [$FF44]\ncp 5\njr nz, Start\nds 25, 0\nldh a, [$FF47]\nxor {change}\n"
        "ldh [$FF47], a\nds 120, 0\njp Start"
    )
    assert found(machine) == [("mid-line-write", "ldh [$FF47], a")] * kinds


@pytest.mark.parametrize(("colour", "kinds"), [(6, 1), (5, 0)])
def test_an_x16_colour_tears_only_if_the_line_shows_it(boot, colour, kinds):
    """The screen starts blue, which is colour 6."""
    machine = boot(
        f"""
                LDA #{2 * colour} : STA &9F20 : LDA #&FA : STA &9F21 : LDA #1 : STA &9F22
        .wait   LDA &9F28 : CMP #200 : BNE wait
                INX : STX &9F23
        .leave  LDA &9F28 : CMP #200 : BEQ leave : JMP wait
        """,
        machine="x16",
    )
    assert found(machine) == [("mid-line-write", "INX : STX &9F23")] * kinds


@pytest.mark.parametrize(
    ("comment", "kinds"),
    [("; @intended", 0), ("\\ @intended unwritten-read", 0), ("; @intended stack-wrap", 1)],
)
def test_a_comment_accepts_a_hazard(boot, comment, kinds):
    source = f"\nMACRO PEEK\nLDA &3000\nENDMACRO\nPEEK {comment}\n.idle JMP idle"
    assert found(boot(source), 1) == [("unwritten-read", "LDA &3000")] * kinds


def test_no_sample_has_a_hazard(sample):
    assert kit.boot(sample).run(frames=60, handlers=True).hazards == []


def test_the_json_has_the_message_and_the_remedy(command):
    (hazard,) = json.loads(command("run", "atari-dli", "-D", "SYNC=0", "--json").stdout)["hazards"]
    assert hazard["message"] == "COLBK changed the rest of a line that had begun"
    assert (hazard["kind"], hazard["late"], len(hazard["lines"])) == ("mid-line-write", None, 10)
    assert "horizontal blank" in hazard["remedy"]


def test_a_reserved_variable_is_unwritten_in_source_as_on_its_disc(boot_case):
    assert found(boot_case("skipped_variable"), 1) == [
        ("unwritten-read", ".start LDA count : BEQ idle")
    ]


def test_a_jump_through_an_unwritten_pointer(boot):
    source = ": LDA #HI(idle) : STA &3001\nJMP (&3000)\nALIGN 256 : .idle JMP idle"
    assert found(boot(source), 1) == [("unwritten-read", "JMP (&3000)")]


LCD_OFF = ".wait ldh a, [$FF44]\ncp 144\njr nz, .wait\nxor a\nldh [$FF40], a\n"
CLEAR_OAM = "ld hl, $FE00\nld b, 160\n.clear ld [hl+], a\ndec b\njr nz, .clear\n"
PLAY_WAVE = "ld a, $80\nldh [$FF1A], a\nld a, $20\nldh [$FF1C], a\nld a, $80\n"


@pytest.mark.parametrize(
    ("before", "line", "is_hazard"),
    [
        ("", "ld a, [$E000]", True),
        ("ld [$C000], a", "ld a, [$E000]", False),
        ("ld sp, $D000", "pop bc", True),
        ("ld sp, $D000\npush bc", "pop bc", False),
        (LCD_OFF, "ld a, [$FE00]", True),
        (LCD_OFF, "ld a, [$8800]", False),  # the boot ROM clears VRAM
        (f"{LCD_OFF}ld a, $93", "ldh [rLCDC], a", True),
        (f"{LCD_OFF}{CLEAR_OAM}ld a, $93", "ldh [rLCDC], a", False),
        (f"{LCD_OFF}{CLEAR_OAM}ld a, $91", "ldh [rLCDC], a", False),
        (PLAY_WAVE, "ldh [$FF1E], a", True),
    ],
)
def test_the_game_boys_other_ways_to_read_what_nothing_wrote(boot_gb, before, line, is_hazard):
    machine = boot_gb(f"DEF rLCDC EQU $FF40\nStart:\n{before}\n{line}\n.idle jr .idle")
    assert found(machine, 5) == [("unwritten-read", line)] * is_hazard


def test_dma_from_ram_that_nothing_wrote(boot_gb):
    machine = boot_gb("""
        Start: ld hl, Image
            ld c, LOW(Transfer)
        .copy ld a, [hl+]
            ldh [c], a
            inc c
            bit 4, c
            jr z, .copy
            jp Transfer
        Image:
        LOAD "transfer", HRAM[$FF80]
        Transfer: ld a, $C0
            ldh [$FF46], a
        .idle jr .idle
        ENDL
    """)
    assert found(machine, 1) == [("unwritten-read", "ldh [$FF46], a")]


@pytest.mark.parametrize(("cartridge", "kinds"), [("$1A", 1), ("$1B", 0)])
def test_cartridge_ram_holds_nothing_unless_it_has_a_battery(boot_gb, cartridge, kinds):
    header = f"ds $147 - @, 0\ndb {cartridge}, 0, 2"
    machine = boot_gb("Start: ld a, 10\nld [0], a\nld a, [$A000]\n.idle jr .idle", header)
    assert found(machine, 1) == [("unwritten-read", "ld a, [$A000]")] * kinds


@pytest.mark.parametrize("way", ["run", "press"])
def test_runs_of_one_frame_find_the_tears_that_one_long_run_does(boot_case, way):
    (whole,) = boot_case("tear_every_other_frame").run(frames=20).hazards
    machine = boot_case("tear_every_other_frame")
    move = machine.run if way == "run" else lambda frames: machine.press("A", frames=frames)
    pieces = [hazard for _ in range(20) for hazard in move(frames=1).hazards]
    assert {(each.kind, each.place) for each in pieces} == {("mid-line-write", whole.place)}
    assert sum(each.count for each in pieces) == whole.count == 8


def test_a_tear_is_found_though_the_runs_before_were_not_asked_about(boot_case):
    machine = boot_case("tear_every_other_frame")
    for _ in range(20):
        machine.run(frames=1)
    assert [each.kind for each in machine.run(frames=2).hazards] == ["mid-line-write"]


def test_hazards_are_all_counted_when_they_fill_the_table(save, monkeypatch):
    """Each of 300 places reads 200 times, which takes over four frames."""
    source = "ORG &2000 : .start SEI : LDY #200\n.again\n" + "CMP &70\n" * 300
    source += "DEY : BEQ done : JMP again\n.done JMP done"
    monkeypatch.setattr("beamkit_emu.profiler.hazard_totals.is_nearly_full", lambda _: True)
    hazards = kit.boot(save("main.asm", source), machine="bbc").run(until="done").hazards
    assert [each.count for each in hazards] == [200] * 300
    assert frozenset().union(*(each.lines for each in hazards)) >= set(range(312))


def test_a_hazard_has_no_place_on_the_screen_while_the_lcd_is_off(boot_gb):
    machine = boot_gb("""
        Wait: ldh a, [$FF44]
            cp 144
            jr nz, Wait
            xor a
            ldh [$FF40], a
        Delay: dec a
            jr nz, Delay
            ld a, [$C123]
            and a
        Idle: jr Idle
    """)
    (hazard,) = machine.run(frames=3).hazards
    assert str(hazard).endswith(", with the LCD off")
