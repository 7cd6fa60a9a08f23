"""Conditions, reads, writes from elsewhere, expressions, watches and disassembly."""

import pytest

import kit

PROGRAM = """\
ORG &2000
score = &70 : pointer = &74 : SPEED = 112
.start
    SEI : LDX #0 : STX score
    LDA #LO(table) : STA pointer : LDA #HI(table) : STA pointer + 1
.loop
    INC score
    JSR fetch
    INX : BNE loop
.stay JMP stay

.fetch
    LDY #1 : LDA (pointer), Y
    RTS
.table EQUB 5, 6, SPEED
"""


@pytest.fixture
def debugger(save):
    return kit.debug(save("main.asm", PROGRAM))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"when": "x == 7"}, [7]),
        ({"when": "[score] > &FD AND X <> &FE"}, [255]),
        ({"hits": 3}, [2]),
        ({"hits": ">=254"}, [253, 254, 255]),
        ({"hits": "%100"}, [99, 199]),
        ({"when": "x & 1", "hits": "2"}, [3]),
    ],
)
def test_conditions_and_hit_counts(debugger, options, expected):
    debugger.break_at("loop", **options)
    assert [debugger.machine.x for _ in iter(lambda: debugger.run(2), None)] == expected


def test_a_hit_count_goes_back_with_the_machine(debugger):
    breakpoint = debugger.break_at("loop", hits=5)
    debugger.run()
    for _ in range(8):
        debugger.back()
    assert breakpoint.count == 3
    assert (debugger.run().breakpoint.count, debugger.machine.x) == (5, 4)


def test_a_log_point_does_not_stop(debugger):
    debugger.break_on_write("score", when="value >= 254", log="now {value}, with X {x}")
    assert debugger.run(2) is None
    texts = ["now $FE (254), with X $FD (253)", "now $FF (255), with X $FE (254)"]
    assert [(each.text, each.source.line) for each in debugger.log] == [(each, 7) for each in texts]


def test_a_condition_that_fails_stops_and_says_why(debugger):
    debugger.break_at("loop", when="6 / x == 1")
    assert str(debugger.run()) == "loop: division by zero"


def test_a_read_is_of_data_and_not_the_dummy_after_a_return(debugger):
    debugger.break_on_read("table")
    debugger.break_on_read("loop..loop+1")
    assert debugger.run(2) is None
    debugger.restart()
    debugger.break_on_read("table+1..table+2")
    debugger.break_on_read("pointer+1", hits=2)
    assert str(debugger.run()) == "read from table+1..table+2 of $06 at $201E"
    debugger.remove(debugger.breakpoints[2])
    assert (debugger.run().value, debugger.machine.x, debugger.source.line) == (0x20, 1, 14)


def test_a_write_by_a_modifying_instruction_has_the_new_value(debugger):
    debugger.break_on_write("score")
    assert [debugger.run().value for _ in range(3)] == [0, 1, 2]


@pytest.mark.parametrize(
    ("machine", "target", "register", "value"),
    [("gb", "$FE9F", 0x46, 0xC1), ("gbc", "$809F", 0x55, 9)],
)
def test_a_write_by_dma_is_seen(boot_gb, machine, target, register, value):
    source = f"""
        xor a\nldh [$FF40], a\nldh [$FF52], a\nldh [$FF53], a\nldh [$FF54], a
        ld a, $C1\nldh [$FF51], a\nld a, {value}\njp $FF80
    """
    booted = boot_gb(source, machine=machine, header="ds $143 - @, 0\ndb $80")
    booted.memory[0xFF80:] = bytes([0xE0, register, 0x18, 0xFE])  # ldh [register], a; jr @
    booted.memory[0xC19F] = 0x5A
    debugger = kit.Debugger(booted)
    debugger.break_on_write(target)
    assert str(debugger.run(1)) == f"write to {target} of $5A, by DMA"


def test_a_load_from_disc_is_seen_even_if_it_changes_nothing(save):
    source = """\
        ORG &3000 : EQUB 1, 2, 3 : SAVE "DATA", &3000, &3003
        ORG &2000
        .start JSR load
        JSR load
        .stay JMP stay
        .load LDX #LO(command) : LDY #HI(command)
        JMP &FFF7
        .command EQUS "LOAD DATA", 13
        SAVE "CODE", start, P%, start
    """
    debugger = kit.debug(save("main.asm", source), boot="*RUN CODE")
    debugger.break_on_write("&3001..&3008")
    for _ in range(2):
        hit = debugger.run()
        assert str(hit) == "write to &3001..&3008 of $02 at $3001, by the operating system"
        assert hit.source.line == 7
    debugger.run(2)
    assert debugger.run_back().value == 2
    assert [str(each) for each in debugger.call_stack][:3] == ["OSCLI", "load", "start"]


@pytest.mark.parametrize(
    ("dialect", "machine", "expression", "value"),
    [
        ("beebasm", "bbc", "2 ^ 3 + &10", 24),
        ("beebasm", "bbc", "1 + 1 << 2", 5),
        ("beebasm", "bbc", "&80 AND 1 = 1", 0x80),
        ("beebasm", "bbc", "HI(&1234) + 7 MOD 4 + %11", 0x18),
        ("ca65", "x16", "2 + 3 & 1", 3),
        ("ca65", "x16", "1 | 2 + 1", 4),
        ("ca65", "x16", ".lobyte($1234) + >$1234", 0x46),
        ("mads", "atari", "2 * 3 | 4", 14),
        ("rgbds", "gb", "1 + 2 | 1", 4),
        ("rgbds", "gb", "LOW($1234) & $0F == 4", 1),
    ],
)
def test_operators_bind_as_in_the_source(save, dialect, machine, expression, value):
    start = {"beebasm": "ORG &2000", "ca65": '.segment "CODE"', "mads": "start org $2000"}
    source = start.get(dialect, 'SECTION "Start", ROM0[$100]') + "\n nop"
    debugger = kit.debug(save("main.asm", source), machine=machine, dialect=dialect)
    assert debugger.evaluate(expression) == value


def test_watches_and_edits(debugger):
    debugger.run_to("fetch")
    for each in "score", "SPEED", "table+2", "table..table+2", "word(pointer)", "[word(pointer)+y]":
        debugger.watch(each)
    debugger.assign("y", 1), debugger.assign("carry", "1"), debugger.assign("score", "x + 20")
    assert list(debugger.watches.values()) == [
        "$14 (20) at $0070",
        "$70 (112)",
        "$70 (112) at $201F",
        "05 06 70",
        "$201D (8221)",
        "6",
    ]
    assert debugger.machine.p & 1
    assert debugger.variables.near(debugger.source) == ["table", "pointer", "score"]


def test_a_breakpoint_says_where_it_landed(debugger):
    notes = [
        debugger.break_at(each).note for each in ("main.asm:11", "main.asm:7", "loop+1", "table")
    ]
    assert notes == [
        "line 11 makes no instruction, so it is on 13",
        None,
        "$200E is inside an instruction, at main.asm:7, so it may never run",
        "$201D is among data, at main.asm:15, so it may never run",
    ]


def test_disassembly_has_labels_and_knows_data(debugger):
    lines = debugger.disassemble("stay", count=5, before=3)
    assert [(each.label, each.text) for each in lines] == [
        (None, "JSR fetch"),
        (None, "INX"),
        (None, "BNE loop"),
        ("stay", "JMP stay"),
        ("fetch", "LDY #$01"),
        (None, "LDA ($74),Y"),
        (None, "RTS"),
        ("table", "(data)"),
    ]
    debugger.machine.memory[0x3000:] = bytes.fromhex("8D 21 FE 20 EE FF")
    assert [each.text for each in debugger.disassemble(0x3000, 2)] == [
        "STA ULA_PALETTE",
        "JSR OSWRCH",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"when": "score == 3"}, r"'score' is an address, and the byte there is \[score\]"),
        ({"when": "x == 1 && score"}, "never changes"),
        ({"when": "x =="}, "is not finished"),
        ({"when": "x ` 3"}, "cannot be read from '` 3'"),
        ({"when": "[scor] == 1"}, "did you mean 'score'"),
        ({"when": "(" * 300}, "at most 200 characters"),
        ({"log": "{value}"}, "no register or symbol is called 'value'"),
        ({"hits": "often"}, "a hit count is written as"),
    ],
)
def test_a_wrong_condition_is_explained(debugger, options, message):
    with pytest.raises(kit.UsageError, match=message):
        debugger.break_at("loop", **options)
    assert not debugger.breakpoints


def test_the_programs_own_names_come_before_the_machines(save):
    source = '.segment "CODE"\n.proc main\nline: nop\nb: bra line\n.endproc'
    debugger = kit.debug(save("main.asm", source), machine="x16")
    assert debugger.evaluate("line") == debugger.evaluate("main::line") == debugger.machine.pc
    assert debugger.evaluate("beam.line") == debugger.machine.beam[0]
