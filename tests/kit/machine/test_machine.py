"""The Python API."""

import tracemalloc
import weakref

import numpy as np
import pytest

import kit
from beamkit_asm.garbage import garbage_collection_paused

MULTIPLY = """
    .start JMP start
    .multiply STA &70 : LDA #0
    .add CLC : ADC &70 : DEX : BNE add
    RTS
"""


@pytest.mark.parametrize("name", ["6502", "bbc"])
def test_call_gives_the_cost_and_the_registers(boot, name):
    machine = boot(MULTIPLY, machine=name)
    before = repr(machine.cpu)
    result = machine.call("multiply", a=3, x=4)
    assert (result.a, result.x, result.cycles) == (12, 0, 5 + 4 * 10 - 1 + 6)
    assert repr(machine.cpu) == before
    assert machine.memory[0x70] == 3


def test_calling_the_routine_that_the_cpu_is_in(boot):
    machine = boot("\n.down DEX : BEQ out : JSR down : .out RTS", machine="6502")
    assert machine.call("down", x=3).cycles == 43


def test_a_call_that_never_returns_says_where_the_cpu_is(boot):
    with pytest.raises(kit.RunError, match=r"'start' did not return in 1,000 clocks.*\$2000"):
        boot(MULTIPLY).call("start", limit=1000)


def test_a_label_that_is_never_reached_says_where_the_cpu_is(boot):
    with pytest.raises(kit.RunError) as raised:
        boot(MULTIPLY, machine="6502").run(until="add")
    assert str(raised.value).startswith(
        "main.asm:2:8: error: 'add' was not reached in 10,000,000 clocks; "
        "the CPU is at $2000 (start): JMP $2000"
    )


def test_and_says_so_if_the_program_has_returned(boot):
    with pytest.raises(kit.RunError, match=r"main.asm:2:1: .*the program has returned"):
        boot("\nRTS\n.never RTS").run(until="never", limit=1000)


def test_running_to_the_same_label_again_goes_round(boot):
    machine = boot("\n.loop INX : JMP loop", machine="6502")
    assert [machine.run(until="loop").clocks for _ in range(3)] == [0, 5, 5]


def test_a_bare_cpu_starts_at_its_reset_vector_and_counts_frames(boot):
    machine = boot("\nBRK : .go JMP go : ORG &FFFC : EQUW go", machine="6502")
    assert machine.cpu.pc == 0x2001
    assert (machine.run(frames=3).clocks, machine.frame) == (60_000, 3)


def test_memory_by_address_label_and_slice(boot):
    machine = boot("\n.start RTS : .table EQUB 1, 2, 3")
    machine.memory["table"] = np.uint8(9)
    machine.memory[0x2002:0x2004] = [8, 7]
    assert machine.memory["table":0x2004] == b"\x09\x08\x07"
    for where, value in [
        (0x70, 256),
        (0xC000, 0),
        (slice(0, 2), b"abc"),
        (slice(0x7FFF, None), b"ab"),
    ]:
        with pytest.raises(kit.UsageError):
            machine.memory[where] = value
    with pytest.raises(IndexError):
        machine.memory[0x10000]


def test_reading_memory_has_no_side_effect(boot):
    machine = boot("\nSEI : .idle JMP idle")
    machine.run(frames=2)
    before = machine.snapshot().state
    assert machine.memory[0xFE4D] & 0x40
    assert len(machine.memory[:]) == 0x10000
    assert machine.snapshot().state == before


def test_restoring_a_snapshot_repeats_the_run():
    machine = kit.boot("elite-split")
    machine.run(frames=12)
    saved = machine.snapshot()

    def play():
        machine.press("space", frames=3)
        machine.run(frames=5)
        return machine.clock, machine.memory[:], machine.screen.tobytes()

    first = play()
    machine.restore(saved)
    assert play() == first


def test_a_replay_ends_where_the_live_run_did(boot):
    machine = boot("""
    .again LDX #LO(line) : LDY #HI(line) : JSR OSCLI : JSR &FFE0 : STA &70 : JMP again
    .line EQUS "FX 11,2", 13
    """)
    trace = machine.press("A", frames=20)
    typed = trace.writes(0x70)
    assert {write.value for write in typed} == {ord("A")}
    assert typed[0].source.line == 2
    machine.run(frames=5)  # what happens later does not change a trace
    assert trace.writes(0x70) == typed
    clock_writes = machine.run(frames=50).writes(0x296)
    assert clock_writes[-1].value == machine.memory[0x296]
    assert clock_writes[-1].source is None


def test_memory_use_does_not_grow_with_the_run():
    machine = kit.boot("elite-split")
    machine.run(20, handlers=True)

    def peak(frames):
        tracemalloc.start()
        machine.run(frames, handlers=True)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(6000) < 1.1 * peak(3000)


def test_a_trace_is_freed_with_its_machine_and_can_outlive_it():
    with garbage_collection_paused():
        machine = kit.boot("electron-split")
        trace = machine.run(60)
        names = [each.name for each in trace.handlers]
        assert names
        assert [each.name for each in machine.measurements] == names
        del machine
        assert [each.name for each in trace.handlers] == names
        freed = weakref.ref(trace)
        del trace
        assert freed() is None


def test_the_source_of_an_address_is_the_code_that_is_there(boot):
    machine = boot("""
    .one LDA #1 : RTS
    SAVE "ONE", one, P%
    CLEAR one, P% : ORG one
    LDX #2 : RTS
    """)
    assert machine.source_at(0x2000).line == 2


def test_hardware_that_is_missing_is_named_with_the_line_that_used_it(boot):
    machine = boot("\nLDA #22 : JSR OSWRCH : LDA #4 : JSR OSWRCH\nLDA &FEC1\nSTA &FE09\nRTS")
    machine.run(frames=3)
    assert [(each.feature, each.source.line) for each in machine.not_emulated] == [
        ("the serial and cassette hardware", 4),
        ("the analogue converter", 3),
    ]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda machine: machine.press("SPAEC"), "did you mean 'SPACE'"),
        (lambda machine: machine.run(), "one of frames="),
        (lambda machine: machine.run("idle"), "one of frames="),
        (lambda machine: machine.restore(None), "not a snapshot"),
        (lambda machine: kit.boot(["main.asm"]), "a target is the name of"),
        (lambda machine: kit.boot("main.asm", defines=["A=1"]), "given by name"),
        (lambda machine: machine.run(1).writes("ULA_CONTORL"), "did you mean 'ULA_CONTROL'"),
        (lambda machine: machine.call("multiply", a=256), "from 0 to 255"),
        (lambda machine: machine.restore(kit.Machine("6502").snapshot()), "not a snapshot"),
        (lambda machine: kit.Machine("6502").screen, "has no screen"),
        (lambda machine: kit.Machine("c64"), "'c64' is not emulated"),
        (lambda machine: kit.boot("main.asm", define={}), "did you mean 'defines'"),
        (lambda machine: kit.boot("main.asm", machine="gb", rom="os.rom"), "not supported"),
    ],
)
def test_wrong_use_is_explained(boot, action, message):
    with pytest.raises(kit.UsageError, match=message):
        action(boot(MULTIPLY))


@pytest.mark.parametrize(
    ("name", "address", "is_named"),
    [
        ("bbc", "&C333", True),
        ("bbc", "&C375", False),  # the table of multiples of 640
        ("bbc", "&C008", False),  # the font
        ("master", "&D000", False),  # the filing systems' RAM
        ("electron", "&8008", True),
        ("atari", "&D900", True),
        ("atari", "&E008", False),
    ],
)
def test_reading_what_only_the_real_rom_has_is_named(boot, name, address, is_named):
    machine = boot(f"\nLDA {address}\n.idle JMP idle", machine=name)
    machine.run(frames=1)
    named = [("real ROM" in each.feature, each.source.line) for each in machine.not_emulated]
    assert named == [(True, 2)] * is_named
