"""A trace's first state is made when it is wanted. It must be the one that the machine had."""

from random import Random

import pytest

import kit
from kit.machine import journal

MOS_6502 = """ORG &2000
.start INC &71
.again JMP start
.add CLC : ADC &70 : STA &70 : RTS
.stray JMP stray
"""
SM83 = """SECTION "Start", ROM0[$100]
jp start
SECTION "Code", ROM0[$150]
start: inc c
again: jr start
add_: ld hl, $FF90
add [hl]
ld [hl], a
ret
stray: jr stray
"""


def booted(save, name):
    dialect, source = ("rgbds", SM83) if name.startswith("gb") else ("beebasm", MOS_6502)
    machine = kit.boot(save("main.asm", source), machine=name, dialect=dialect)
    machine.run(until="again")
    return machine


def act(random, machine, kept):
    """Everything that the documents allow, with a `Trace` if it makes one."""
    is_sm83, value = machine.name.startswith("gb"), random.randrange(256)
    place = 0xFF90 if is_sm83 else 0x70
    match random.randrange(12):
        case 0:
            kept["memory"][place] = value
        case 1:
            machine.a = value
        case 2:
            random.choice([machine.hold, machine.release])("A")
        case 3 if machine.name == "x16":
            kept.setdefault("vram", machine.vram)[value] = value
        case 3:
            machine.step()
        case 4:
            return machine.run(until="again")
        case 5:
            return machine.processors[0].run(clocks=20 * value, handlers=value < 64)
        case 6 if value < 64:
            machine.restore(kept["start"])
        case 7 if value < 64:
            with pytest.raises(kit.RunError, match="'stray' did not return in 99 clocks"):
                machine.call("stray", limit=99)
        case _:
            return machine.call("add_" if is_sm83 else "add", a=value).trace
    return None


@pytest.mark.parametrize("name", ["bbc", "bbc-tube", "atari", "x16", "gb", "gbc"])
def test_each_trace_begins_as_one_from_a_snapshot_does(save, name, monkeypatch):
    monkeypatch.setattr(journal, "MOST_ENTRIES", 30)
    traces = []
    for takes_snapshots in False, True:
        random, machine = Random(name), booted(save, name)
        machine = machine.owner_of("again")
        if takes_snapshots:
            assert machine.model
        kept = {"memory": machine.memory, "start": machine.snapshot()}
        traces.append(list(filter(None, (act(random, machine, kept) for _ in range(80)))))
    pairs = list(zip(*traces, strict=True))
    Random(1).shuffle(pairs)
    is_same = [ours.recording.start_state == its.recording.start_state for ours, its in pairs[:20]]
    assert is_same == [True] * 20


def test_many_calls_share_a_snapshot_and_each_has_its_own_trace(save):
    machine = booted(save, "bbc")
    calls = []
    for value in range(100):
        machine.memory[0x70] = value
        calls.append(machine.call("add", a=value))
    assert len({call.trace.recording.opening.func.__self__ for call in calls}) == 1
    for value in 70, 3:
        assert [each.value for each in calls[value].trace.writes(0x70)] == [2 * value]
        assert calls[value].trace.routine("add").cycles.max == 2 + 3 + 3 + 6


def test_a_call_leaves_an_ei_that_has_just_run(save):
    machine = kit.boot(save("main.asm", SM83.replace("inc c", "ei")), machine="gb")
    machine.run(until="again")
    machine.call("add_")
    machine.step()
    assert machine.cpu.ime == 1
