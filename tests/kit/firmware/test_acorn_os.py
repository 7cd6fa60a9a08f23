"""The built-in OS. Expected values are from the Advanced User Guide, or from MOS 1.20 on jsbeeb."""

import pytest

import kit
from beamkit_asm.formats import ssd
from beamkit_asm.program import SavedFile
from tests.kit.firmware.acorn_calls import (
    OSBYTE,
    OSRDCH,
    OSWORD,
    osbyte,
    vdu,
)

BLOCK = [23, 224, 0xF0, 0, 0, 0, 0, 0, 0, 0x0F]


@pytest.fixture
def beeb():
    return kit.Machine("bbc")


def crtc(machine, register):
    return machine.model.state.crtc.registers[register]


def test_the_state_after_boot(beeb):
    assert beeb.memory[0xFE4B:0xFE4D] == b"\x60\x04"
    assert beeb.memory[0xFE4E] == 0xF3
    assert beeb.memory[0x204:0x206] == b"\x93\xdc"
    assert (osbyte(beeb, 131), osbyte(beeb, 132)) == ((0, 0x19), (0, 0x7C))


def test_an_interrupt_reaches_irq1v_in_26_cycles_with_a_in_fc(boot):
    machine = boot("""
    SEI : LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205
    LDA #2 : .wait BIT &FE4D : BEQ wait
    LDA #&5A : CLI : .last NOP
    .next NOP
    .irq RTI
    """)
    machine.run(until="last")
    machine.step()
    stack = machine.cpu.s
    assert machine.run(until="irq").clocks == 26
    assert (machine.memory[0xFC], machine.cpu.s) == (0x5A, stack - 3)
    assert (
        int.from_bytes(machine.memory[0xFF + stack : 0x101 + stack], "little")
        == (machine.program.symbols["next"])
    )


def test_brk_goes_through_brkv_with_the_error_at_fd(boot):
    machine = boot("""
    LDA #LO(catch) : STA &202 : LDA #HI(catch) : STA &203 : LDA #1 : LDX #2 : JMP fail
    .catch JMP catch
    ORG &20FE : .fail BRK : EQUB 17 : EQUS "Oops", 0
    """)
    machine.run(until="catch")
    assert (machine.memory[0xFD:0xFF], machine.cpu.a, machine.cpu.x) == (b"\xff\x20", 1, 2)


def test_an_unknown_interrupt_goes_to_irq2v(boot):
    machine = boot("""
    LDA #LO(irq2) : STA &206 : LDA #HI(irq2) : STA &207
    LDA #&A0 : STA &FE6E : STA &FE68 : STA &FE69 : LDA #7 : LDX #8
    .idle JMP idle
    .irq2 JMP irq2
    """)
    machine.run(until="irq2")
    assert (machine.memory[0xFC], machine.cpu.x) == (7, 8)


def test_the_clock_runs_at_100_hz(beeb):
    beeb.memory[0x80:0x85] = b"\xf0\xff\0\0\0"
    beeb.call(OSWORD, a=2, x=0x80, y=0)
    beeb.run(frames=50)
    beeb.call(OSWORD, a=1, x=0x80, y=0)
    assert int.from_bytes(beeb.memory[0x80:0x85], "little") == 0xFFF0 + 100


def test_colours_flash_every_25_frames(beeb):
    vdu(beeb, 22, 2)
    writes = beeb.run(frames=80).writes("ULA_CONTROL")
    assert [write.value for write in writes] == [0xF5, 0xF4, 0xF5]
    assert writes[1].frame - writes[0].frame == 25


@pytest.mark.parametrize(
    ("mode", "colours", "address", "rows"),
    [
        (4, [], 0x5800 + 320 + 16, [(0xF0, 0x0F)]),
        (1, [17, 2, 17, 129], 0x3000 + 640 + 32, [(0xF0, 0x0F), (0x0F, 0xF0)]),
        (2, [17, 1], 0x3000 + 640 + 64, [(3, 0), (3, 0), (0, 3), (0, 3)]),
    ],
)
def test_text_in_colour(beeb, mode, colours, address, rows):
    vdu(beeb, 22, mode, *BLOCK, *colours, 31, 2, 1, 224)
    cell = beeb.memory[address : address + 8 * len(rows)]
    assert list(zip(cell[::8], cell[7::8], strict=True)) == rows
    assert osbyte(beeb, 134) == (3, 1)


@pytest.mark.parametrize("mode", range(8))
def test_every_character_reads_back_from_the_screen(beeb, mode):
    vdu(beeb, 22, mode)
    for code in range(32, 127):
        vdu(beeb, code, 8)
        assert osbyte(beeb, 135) == (code, mode)


def test_the_whole_screen_scrolls_by_its_start_address(beeb):
    vdu(beeb, 22, 4, 10, 65, 31, 0, 31, 10, 30)
    assert (crtc(beeb, 12) << 8 | crtc(beeb, 13)) * 8 == 0x5800 + 320
    assert osbyte(beeb, 135)[0] == 65


def test_a_window_scrolls_and_clears_alone(beeb):
    vdu(beeb, 22, 7, *b"x", 28, 1, 2, 2, 1, *b"abcde")
    screen = beeb.memory[0x7C00 : 0x7C00 + 120]
    assert [screen[row : row + 4] for row in (0, 40, 80)] == [b"x   ", b" cd ", b" e  "]
    vdu(beeb, 12)
    assert beeb.memory[0x7C00:0x7FE8].split() == [b"x"]


def test_vdu_19_sets_every_entry_of_a_colour(beeb):
    vdu(beeb, 22, 5, 19, 1, 4, 0, 0, 0)
    assert bytes(list(beeb.model.state.ula.palette)).hex() == "07070303070703030404000004040000"


def test_vdu_23_writes_the_crtc_allowing_for_tv(beeb):
    osbyte(beeb, 144, 255, 1)
    vdu(beeb, 22, 4)
    assert (crtc(beeb, 7), crtc(beeb, 8)) == (34, 0)
    vdu(beeb, 23, 0, 1, 32, *[0] * 6, 23, 1, *[0] * 8)
    assert (crtc(beeb, 1), crtc(beeb, 10)) == (32, 32)


def test_variables_are_read_and_written(beeb):
    assert osbyte(beeb, 200, 3, 0)[0] == 0
    assert osbyte(beeb, 200, 1, 0xFF)[0] == 3
    assert beeb.memory[0x258] == 2


def test_osbyte_19_waits_for_vsync(beeb):
    vdu(beeb, 22, 4)
    osbyte(beeb, 19)
    assert 39_000 < beeb.call(OSBYTE, a=19).elapsed < 41_000
    assert beeb.beam[0] in range(282, 288)


def test_inkey_tests_a_key_or_waits_for_one(beeb):
    assert osbyte(beeb, 129, 0x9D, 0xFF) == (0, 0)
    assert osbyte(beeb, 129, 2, 0)[1] == 0xFF
    beeb.hold("SPACE")
    assert osbyte(beeb, 129, 0x9D, 0xFF) == (0xFF, 0xFF)
    assert osbyte(beeb, 129, 2, 0) == (32, 0)


def test_typing_a_line(beeb):
    for keys in "A", "SHIFT 1", "CAPS_LOCK", "B", "X", "DELETE", "SHIFT _", "RETURN":
        beeb.press(*keys.split())
        beeb.run(frames=2)
    beeb.memory[0x80:0x85] = 0, 0x09, 20, 32, 126
    assert beeb.call(OSWORD, a=0, x=0x80, y=0).y == 4
    assert beeb.memory[0x900:0x905] == b"A!b`\r"


def test_escape(beeb):
    beeb.press("ESCAPE")
    result = beeb.call(OSRDCH)
    assert (result.a, result.p & 1) == (27, 1)
    assert (osbyte(beeb, 126)[0], beeb.memory[0xFF]) == (0xFF, 0)


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("LDA #&9C : LDA #141 : JSR OSBYTE", r"does not have OSBYTE &8D \(141\)"),
        ("LDA #2 : JSR OSWRCH", r"does not have VDU 2 \(the printer\)"),
        ('LDX #LO(c) : LDY #HI(c) : JSR OSCLI : .c EQUS "BUILD X", 13', r"does not have \*BUILD"),
        ('LDX #LO(c) : LDY #HI(c) : JSR OSCLI : .c EQUS "L.CDOE", 13', "did you mean 'CODE'"),
        ("JSR &E000", r"jumped to \$E000, inside the real operating system"),
        ("JMP &8000", "a paged ROM such as BASIC"),
        ('BRK : EQUB 7 : EQUS "Bad", 0', "no handler on BRKV: error 7, 'Bad'"),
    ],
)
def test_what_is_lacking_stops_the_run_with_its_name_and_line(boot, code, named):
    with pytest.raises(kit.RunError, match=rf"main.asm:3:\d+: error: .*{named}"):
        boot(f"\nNOP\n{code}").run(frames=2)


def disc(save, boot_text, option=ssd.Boot.EXEC):
    files = [
        SavedFile("!BOOT", boot_text, 0x900, 0x900),
        SavedFile("G.DATA", b"\1\2", 0x3000, 0),
        SavedFile("GAME", b"\x00\xe6\x70\x60", 0x31900, 0x31901),
    ]
    return save("game.ssd", ssd.write(ssd.Disc(files, option)))


def test_a_boot_file_runs_line_by_line(save):
    machine = kit.boot(disc(save, b"*BASIC\rREM hi\r*FX1,9\r*L. G.DATA 4000\r*/GAME\r*game\r"))
    assert (machine.cpu.pc, machine.memory[0x4000:0x4002], machine.memory[0x281]) == (
        0x1901,
        b"\1\2",
        9,
    )
    machine.run(frames=1)
    assert machine.memory[0x70] == 2


def test_a_boot_file_may_be_machine_code(save):
    assert kit.boot(disc(save, b"\x60", ssd.Boot.RUN)).cpu.pc == 0x900


@pytest.mark.parametrize(
    ("option", "message"),
    [(ssd.Boot.EXEC, "no file called 'MENU'"), (ssd.Boot.NOTHING, "does not boot.*GAME")],
)
def test_a_disc_that_cannot_start_points_to_the_boot_option(save, option, message):
    image = disc(save, b'CHAIN "MENU"\r', option)
    with pytest.raises(kit.RunError, match=message):
        kit.boot(image)
    assert kit.boot(image, boot="*RUN GAME").cpu.pc == 0x1901


def test_osfile_loads(boot):
    machine = boot("""
    .start LDA #&FF : LDX #LO(block) : LDY #HI(block) : JMP &FFDD
    .block EQUW name : EQUD &4000, 0, 0, 0
    .name EQUS "DATA", 13
    .data EQUS "xyz"
    SAVE "DATA", data, P%
    SAVE "CODE", start, data
    """)
    machine.run(frames=1)
    assert machine.memory[0x4000:0x4003] == b"xyz"


@pytest.mark.parametrize("name", ['"build/long name.bin",', '"game.bin",', ""])
def test_source_that_saves_plain_files_runs(boot, name):
    assert boot(f"\nNOP : .go RTS : SAVE {name} &2000, P%, go").cpu.pc == 0x2001


def test_source_with_no_save_leaves_the_workspace_between_its_parts_alone(boot):
    machine = boot("\n.data EQUB 0 : .main RTS : ORG &70 : EQUB 5")
    assert (machine.cpu.pc, machine.memory[0x70], machine.memory[0x205]) == (0x2001, 5, 0xDC)


@pytest.mark.parametrize("name", ["bbc", "master", "electron"])
def test_keyv_scans_and_is_called_by_the_interrupts(boot, name):
    machine = boot(
        """
        KEYV = &228 : SPACE = &62
        SEI : LDA KEYV : STA &70 : LDA KEYV + 1 : STA &71
        LDA #LO(hook) : STA KEYV : LDA #HI(hook) : STA KEYV + 1 : LDA #0 : STA &72 : CLI
        .idle JMP idle
        .hook BVC on : INC &72 : .on JMP (&70)
        .scan CLV : SEC : LDX #SPACE + &80 : JMP (KEYV)
        .modifiers CLV : CLC : JMP (KEYV)
        """,
        machine=name,
    )
    machine.run(until="idle")
    assert (machine.call("scan").a, machine.call("modifiers").p & 0xC0) == (0x62, 0)
    machine.hold("SPACE", "SHIFT")
    machine.run(frames=3)
    assert (machine.call("scan").a, machine.call("modifiers").p & 0xC0) == (0xE2, 0x40)
    machine.release("SHIFT")
    machine.hold("CTRL")
    assert machine.call("modifiers").p & 0xC0 == 0x80
    assert machine.memory[0x72] > 0
