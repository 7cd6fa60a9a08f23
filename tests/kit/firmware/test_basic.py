"""The built-in BASIC. Expected values are from the manuals, and agree with the real ROMs."""

import pytest

import kit
from beamkit_asm.formats import atari_basic, bbc_basic, commodore_basic, prg, ssd, xex
from beamkit_asm.program import SavedFile
from kit.debugger import Debugger
from kit.platforms.images.atari_basic import listing


@pytest.fixture
def run(save):
    """Lines are numbered in tens, unless they have numbers."""

    def run(machine, *lines, frames=20):
        numbered = (x if x[0].isdigit() else f"{10 * n} {x}" for n, x in enumerate(lines, 1))
        booted = kit.boot(save("main.bas", "\n".join(numbered)), machine=machine)
        booted.run(frames=frames)
        return booted

    return run


def text_on(machine):
    """The first rows, with single spaces."""
    if machine.name == "x16":
        codes = machine.vram[0x1B000:0x1B800][::2]
        text = bytes(code + 64 * (code < 32) for code in bytes(codes) if 0 < code < 64)
    elif machine.name == "atari":
        start = int.from_bytes(machine.memory[88:90], "little")
        text = bytes(code + 32 for code in machine.memory[start : start + 400] if code < 64)
    else:
        text = machine.memory[0x7C00:0x7E00]
    return " ".join(text.decode().split()).removesuffix(">").split("READY")[0].strip()


BBC = [
    ("PRINT 1/3'1E10'.05'-2^2'&7FFFFFFF+1", "0.333333333 1E10 5E-2 4 -2.14748365E9"),
    ("PRINT NOT 1=2,7DIV2,-7MOD2,1OR2EOR3", "0 3 -1 0"),
    ("@%=&20209:PRINT 1/3,~255:@%=&1030A:PRINT -1234", "0.33 FF -1.23E3"),
    ('PRINT MID$("abcdef",2,2);STRING$(2,"x");INSTR("abca","a",2);EVAL"2^3+LEN""a"""', "bcxx49"),
    ("FOR I%=2TO1STEP-1:FORJ=0TO.5STEP.5:PRINT;I%;J;:NEXT,", "2020.51010.5"),
    ('IF 0 PRINT"a" ELSE ON 3 GOTO 1,2 ELSE PRINT"b"', "b"),
    ('B%=&A00:!B%=&12345678:$(B%+4)="hi":PRINT~B%?1,$&A04,!&408', "56hi 2560"),
    ('DIM Q% -1:a=1:bb%=2:c$="abc":DIM x(3),R% -1:PRINT R%-Q%', "55"),
    ("n=n+1:PRINT n,FNf(4),n:END\n20 DEF FNf(n) IF n THEN =n*FNf(n-1) ELSE =1", "1 24 1"),
    ('READ a,a$,b$:PRINT a;a$;b$\n20 DATA &10+1, x,"y,""z"', '17xy,"z'),
    ("ON ERROR REPORT:PRINT ERR,ERL:END\n20 *NOTHING", "Bad command 254 20"),
    ("X=RND(-5):PRINT RND,RND(10),RND(1000)", "-2.14746522E9 8 2"),
    ('F=OPENOUT"D":PRINT#F,"s",1.5,7:CLOSE#F:F=OPENIN"D":INPUT#F,a$,b,c:PRINTa$,b,c', "s 1.5 7"),
]
ATARI = [
    ("? -2^2,1E10,0.005,0.1+0.2", "4 1E+10 5.0E-03 0.3"),
    ('? 1<2;"A"<"B";2 AND 3;NOT 5', "1110"),
    ('DIM A$(6),B$(1):A$="AB":A$(6)="C":A$(3)=A$:? A$;ADR(B$)-ADR(A$)', "ABABAB6"),
    ('DIM A$(6):A$="ABCDEF":A$(2,3)="123":? A$:A$(4)="Z":? A$', "A12DEF A12Z"),
    ("TRAP 20:DIM C(3):C(4)=1\n20 ? PEEK(195),PEEK(186)", "9 10"),
    ("GOSUB 20\n20 POP :TRAP 30:RETURN\n30 RESTORE 25:READ A:? A,PEEK(195):DATA 1.5", "1.5 16"),
    ("F.I=0 TO 7:READ B:POKE 1536+I,B:N.I:?USR(1536,258):D.104,104,133,212,104,133,213,96", "513"),
]
X16 = [
    ("PRINT 1/3;1E10;.005;-2^2;NOT 1=2;$FF;%101", ".333333333 1E+10 5E-03 -4 -1 255 5"),
    ("ABC=1:ABD=2:A%=-2.5:A(10)=4:PRINT ABC;A%;A(10);HEX$(300)", "2 -3 4 012C"),
    ("DEF FN A(X)=X*X+Y:Y=1:X=7:PRINT FNA(FNA(1));X", "5 7"),
    ('READ A,A$:PRINT A;A$:DATA $10,"T,H:":IF 0 THEN PRINT 1:PRINT 2', "16 T,H:"),
    ("BANK 3:POKE $A000,7:BANK 4:POKE $A000,8:BANK 3:PRINT PEEK($A000)", "7"),
    ("POKE 1024,$E8:POKE 1025,$60:POKE $30D,5:SYS 1024:PRINT PEEK($30D)", "6"),
    ("T=TI:SLEEP 5:PRINT TI-T", "6"),
    ('for i=1 to 2:print spc(0)+"ab";:next', "ABAB"),
]


@pytest.mark.parametrize(
    ("machine", "program", "expected"),
    [
        (name, *case)
        for name, each in [("bbc", BBC), ("atari", ATARI), ("x16", X16)]
        for case in each
    ],
)
def test_what_a_program_prints(run, machine, program, expected):
    assert text_on(run(machine, *program.split("\n"))) == expected


def test_the_assembler_makes_code_that_runs(run):
    machine = run(
        "bbc",
        "FOR P=0 TO 2 STEP 2:P%=&900:[OPT P",
        '.start LDX #ASC":" : BNE on \\ a "remark',
        'EQUS "a:b":.on STA &70,X:ORA(&70),Y:ASL A:RTS:]:NEXT',
        "A%=3:Y%=0:!&70=&A00:?&A00=4:R%=USR start",
    )
    assert machine.memory[0x900:0x90D] == bytes.fromhex("A23A D003 613A62 9570 1170 0A 60")
    assert machine.memory[0x448:0x44A] == bytes([14, ord(":")])


def disc(save, boot, **programs):
    files = [SavedFile("!BOOT", boot, 0, 0), SavedFile("CODE", b"\x4c\x00\x09", 0x900, 0x900)]
    for name, text in programs.items():
        files.append(SavedFile(name, bbc_basic.tokenise(text.encode()), 0x1900, 0x8023))
    return save("game.ssd", ssd.write(ssd.Disc(files, boot=ssd.Boot.EXEC)))


@pytest.mark.parametrize("machine", ["bbc", "master", "electron"])
def test_a_loader_may_move_itself_and_be_typed_to(save, machine):
    mover = """10 IF PAGE=&2000 THEN Z%=7:CHAIN "LAST"
        20 *KEY0 FORI%=0TO TOP-PAGE STEP4:I%!&2000=I%!PAGE:NEXT|MPAGE=&2000|MOLD|MRUN|M
        30 *FX138,0,128"""
    image = disc(save, b'PAGE=&1900\rCH."FIRST"\r', FIRST=mover, LAST="10 MODE 4:*RUN CODE")
    booted = kit.boot(image, machine=machine)
    assert (booted.cpu.pc, booted.memory[0x468], booted.memory[0x18]) == (0x900, 7, 0x20)


def test_a_boot_file_may_type_a_program(save):
    image = disc(save, b"20 CALL &900\r10 *LOAD CODE\rRUN\r")
    assert kit.boot(image).cpu.pc == 0x900


def test_a_loader_that_waits_is_left_at_its_start(save):
    machine = kit.boot(disc(save, b'CHAIN "MENU"\r', MENU='10 IF GET$="G" THEN *RUN CODE'))
    machine.run(frames=10)
    machine.press("G")
    assert machine.cpu.pc == 0x900


@pytest.mark.parametrize(
    ("line", "warning"),
    [(b"*FX 114,1", "Bad command"), (b"*SHADOW", "Bad command"), (b"*OPT 1,1", "none is printed")],
)
def test_a_boot_file_goes_on_past_what_it_can_do_without(save, line, warning):
    machine = kit.boot(disc(save, b"HIMEM=&7C00\r" + line + b"\r*RUN CODE\r"))
    assert machine.cpu.pc == 0x900
    assert warning in machine.firmware.warnings()[0]


def test_a_boot_files_last_line_must_work(save):
    with pytest.raises(kit.RunError, match="no file called 'CODA'"):
        kit.boot(disc(save, b"HIMEM=&7C00\r*CODA\r\n")).run(frames=5)


def test_an_x16_loader_fills_memory_and_chains(save):
    save("TILES.BIN", b"\1\2\3")
    save("GAME.PRG", prg.write(prg.BASIC_START, prg.stub(2061) + b"\x80\xfe"))
    line = 'BVLOAD"TILES.BIN",8,1,$100:BLOAD"TILES.BIN",8,2,$A000:LOAD"GAME.PRG"'
    program = commodore_basic.linked({1: commodore_basic.typed(line)}, prg.BASIC_START)
    machine = kit.boot(save("AUTOBOOT.X16", prg.write(prg.BASIC_START, program)))
    machine.run(until=2061)
    assert bytes(machine.vram[0x10100:0x10103]) == machine.memory[0xA000:0xA003] == b"\1\2\3"


def test_an_atari_program_runs_a_saved_one(save, run):
    second = atari_basic.Program()
    second.add(10, 'DIM A$(2):A$="HI":? A$')
    save("NEXT.BAS", second.saved())
    assert text_on(run("atari", 'RUN "D:NEXT.BAS"')) == "HI"


def test_the_data_lines_that_a_build_writes_can_be_run(save):
    image = xex.write([xex.Segment(0x600, b"\1\2\3"), xex.run_segment(0x600)])
    machine = kit.boot(save("code.lst", listing(image)))
    machine.run(frames=20)
    assert machine.memory[0x600:0x603] == b"\1\2\3"


def test_atari_lines_have_the_real_tokens():
    """Each = and each minus has the token for its use."""
    program = atari_basic.Program()
    program.add(10, 'X=1:IF A$="B" THEN ? -X')
    tokens = "36 80 2D 0E400100000000 14 | 07 81 34 0F0142 1B | 28 36 80 16".split("|")
    first, second, third = map(bytes.fromhex, tokens)
    assert program.lines[10] == b"\x0a\0\x1c\x0f" + first + b"\x17" + second + b"\x1c" + third


DLI = """40 POKE 512,0:POKE 513,6:POKE 54286,192
10 GRAPHICS 18:DL=PEEK(560)+256*PEEK(561)
90 DATA 72,169,52,141,26,208,104,64
30 POKE DL+6,135:POKE DL+8,135
20 FOR I=0 TO 7:READ B:POKE 1536+I,B:NEXT I
50 GOTO 50
"""


@pytest.mark.parametrize(
    "data",
    [
        DLI.encode(),
        DLI.replace("\n", "\r\n").encode("utf-8-sig"),
        DLI.replace("\n", "\x9b").encode("latin-1"),
        f"NEW\n\n50 REM replaced\n{DLI}RUN\n".encode("utf-16"),
    ],
)
def test_a_listing_is_read_as_if_it_were_typed(save, data):
    machine = kit.boot(save("dli.bas", data))
    machine.run(frames=20)
    (handler,) = machine.run(frames=3).handlers
    assert (machine.name, handler.timing.count, handler.timing.cycles.max) == ("atari", 6, 19)


@pytest.mark.parametrize(
    ("machine", "text", "message"),
    [
        ("atari", "10 REM \u201cx\u201d\n20 ? \u201cA\u201d", r"bas:2:6: .*U\+201C.*curly quote"),
        ("bbc", b"10 PRINT \x93A\x94", r"bas:1:10: .*U\+201C.*curly quote"),
        ("bbc", "10 PRINT\nPRINT", "bas:2:1: .*no number"),
        ("bbc", '10 PRINT "\u0416"', "bas:1:11: .*no character"),
        ("atari", "10 X=(1", "bas:1:3: .*bracket"),
        ("bbc", b"\0\0\0\1", "not BBC BASIC"),
        (None, "10 POKE 1,2", "Atari or the X16.*--machine"),
        ("gb", "10 END", "has no BASIC"),
        ("bbc", "20 PRINT speed\n10 spead=1", "bas:1:3: .*line 20: .*No such variable.*'spead'"),
        ("bbc", "10 PROCa\n20 DEF PROCa:PRINT 1/0", "line 20: .*18, 'Division by zero'"),
        ("bbc", "10 IF 0 LIST\n20 TRACE ON", "line 20: .*does not have TRACE.*--rom"),
        ("bbc", '10 CHAIN "LOST"', "bas:1:3: .*line 10: .*no file called 'LOST'"),
        ("bbc", "10 PRINT TIME$", r"line 10: .*TIME\$ needs the Master's clock"),
        ("bbc", '10 TIME$="12:00:00"', r"line 10: .*TIME\$ needs the Master's clock"),
        ("atari", "10 LPRINT", "line 10: .*does not have LPRINT.*--rom"),
        ("atari", "10 GOTO 15", "line 10: .*12, .*no line 15"),
        ("x16", "10 POKE 1024,256", "line 10: .*ILLEGAL QUANTITY"),
        ("x16", "10 A=POINTER(B)", "line 10: .*does not have POINTER.*--rom"),
    ],
)
def test_a_fault_is_named_with_its_line(save, machine, text, message):
    options = {"machine": machine} if machine else {}
    with pytest.raises(kit.KitError, match=message):
        kit.boot(save("main.bas", text), **options).run(frames=10)


def test_an_error_in_its_own_handler_lets_time_pass(run):
    assert run("bbc", "ON ERROR )", "PRINT 1/0", frames=2).frame == 2


BUSY = """10 DIM C% 20:P%=C%:[OPT 2:LDX &70:INX:STX &70:RTS:]
20 REPEAT:a$=STR$FNslow(RND(9))+a$:a$=LEFT$(a$,9):PRINT a$:UNTIL FALSE
30 DEF FNslow(n):CALL C%:=n+INKEY(1)+EVAL("TIME")
"""


def test_a_snapshot_holds_a_function_that_is_waiting(save):
    machine = kit.boot(save("main.bas", BUSY))
    machine.run(frames=7)
    snapshot, count = machine.snapshot(), machine.memory[0x70]
    trace = machine.run(frames=10)
    ending = machine.model.save()
    assert len(trace.writes(0x70)) == machine.memory[0x70] - count > 3  # which is a replay
    machine.restore(snapshot)
    machine.run(frames=10)
    assert machine.model.save() == ending


def test_a_step_back_returns_to_the_same_state(save):
    machine = kit.boot(save("main.bas", BUSY))
    machine.run(frames=7)
    debugger, states = Debugger(machine), []

    def present():
        return machine.clock, machine.memory[:0x8000], repr(machine.model.language)

    for _ in range(3):
        states.append(present())
        debugger.step("frame")
    for state in reversed(states):
        debugger.back("frame")
        assert present() == state


@pytest.mark.parametrize(
    ("machine", "code", "call", "real"),
    [
        ("bbc", "?8192=96", "CALL 8192", 73_000),
        ("atari", "POKE 8192,104:POKE 8193,96", "Z=USR(8192)", 154_000),
        ("x16", "POKE 8192,96", "SYS 8192", 70_000),
    ],
)
def test_a_loop_takes_about_the_real_time_and_is_marked(run, machine, code, call, real):
    """`real` is the clocks of a pass under the machine's own ROMs."""
    booted = run(machine, code, f"{call}:FOR I=1 TO 10:X=X+I*2:NEXT I:GOTO 20", frames=5)
    period = booted.run(frames=15).loop(8192).period
    assert 0.7 * real < period.min <= period.max < 1.3 * real
    assert period.approximate


def test_the_master_reads_and_sets_its_clock_as_a_string(run):
    machine = run("master", 'PRINT TIME$:TIME$="12:34:56":PRINT RIGHT$(TIME$,13)', frames=5)
    assert text_on(machine) == "Wed,01 Jan 1986.00:00:00 1986.12:34:56"


@pytest.mark.parametrize(
    ("machine", "read", "is_named"),
    [
        ("bbc", "?&E000", True),
        ("bbc", "?&C008+?&FE44", False),
        ("atari", "PEEK(43234)", True),
        ("atari", "PEEK(65528)", True),
        ("atari", "PEEK(57352)+PEEK(65527)+PEEK(53770)", False),
        ("x16", "PEEK($C123)", True),
        ("x16", "PEEK($FF80)", False),
    ],
)
def test_a_peek_at_a_rom_that_is_not_there_is_named(run, machine, read, is_named):
    features = [each.feature for each in run(machine, f"A={read}", frames=5).not_emulated]
    assert features == ["the real ROM's contents, read as data"] * is_named


@pytest.mark.parametrize(
    ("machine", "function", "real"),
    [
        ("bbc", "LN", 38_000),
        ("bbc", "TAN", 92_000),
        ("bbc", "ASN", 73_000),
        ("bbc", "ACS", 74_000),
        ("atari", "CLOG", 225_000),
        ("x16", "TAN", 43_000),
    ],
)
def test_a_slow_function_takes_about_the_real_time(run, machine, function, real):
    """`real` is the clocks of a pass under the machine's own ROMs."""
    count = "?8192=I" if machine == "bbc" else "POKE 8192,I"
    booted = run(machine, f"FOR I=1 TO 255:A={function}(I/256):{count}:NEXT I", frames=5)
    first = booted.memory[8192]
    clocks = booted.run(frames=40).clocks
    assert 0.7 * real < clocks / (booted.memory[8192] - first) < 1.3 * real


def test_a_space_at_the_end_of_an_atari_line_is_dropped_as_its_editor_would(run):
    assert text_on(run("atari", "DIM A$(9):READ A$:? LEN(A$):DATA AB ", frames=5)) == "2"


@pytest.mark.parametrize(("port_b", "is_named"), [(0xFD, True), (0xFF, False)])
def test_machine_code_that_reads_atari_basics_rom_is_named_but_not_the_ram_under_it(
    run, port_b, is_named
):
    # PLA; LDA #port_b; STA PORTB; LDA $A8E2; LDA #$FD; STA PORTB; RTS
    code = f"104,169,{port_b},141,1,211,173,226,168,169,253,141,1,211,96"
    machine = run(
        "atari", "FOR I=0 TO 14:READ B:POKE 1536+I,B:NEXT I:? USR(1536)>=0", f"DATA {code}"
    )
    features = [each.feature for each in machine.not_emulated]
    assert (text_on(machine), features) == (
        "1",
        ["the real ROM's contents, read as data"] * is_named,
    )
