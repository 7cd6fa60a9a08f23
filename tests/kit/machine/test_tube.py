import json
from pathlib import Path

import numpy as np
import pytest

import kit
from kit.firmware.recorded_keys import RecordedKeys
from kit.live.play.hazard_follower import HazardFollower
from kit.live.play.playback import Playback
from kit.project import starters

CALLS = """
OSFILE = &FFDD : OSRDCH = &FFE0 : OSWRCH = &FFEE : OSWORD = &FFF1 : OSBYTE = &FFF4 : OSCLI = &FFF7
MACRO BLOCK at : LDX #LO(at) : LDY #HI(at) : ENDMACRO
"""


@pytest.fixture
def boot_both(save):
    """The host's code runs first, and then the parasite's. Each is at $2000."""

    def boot_both(parasite, host="", **options):
        source = f"""{CALLS}
            ORG &2000
            .host_start JSR host_code : BLOCK command : JMP OSCLI
            .command EQUS "RUN SECOND", 13
            .host_code {host}
            RTS
            SAVE "FIRST", host_start, P%, &FF2000, &FF2000
            CLEAR 0, &FFFF : CPU 1 : ORG &2000
            .start {parasite}
            .done BRA done
            SAVE "SECOND", start, P%
        """
        return kit.boot(save("main.asm", source), machine="bbc-tube", **options)

    return boot_both


@pytest.fixture
def starter(save):
    starters.write("bbc-tube", Path())
    return kit.boot(".")


@pytest.mark.parametrize(("instruction", "megahertz"), [("LDA", 2.922), ("STA", 2.703)])
def test_refresh_and_writes_slow_the_parasite_as_on_a_real_one(boot_both, instruction, megahertz):
    """Tom Seddon timed these loops on the hardware."""
    machine = boot_both(f"BRA start : .work FOR n, 1, 1000 : {instruction} &70 : NEXT : RTS")
    machine.run(until="start")
    call = machine.call("work")
    assert (call.processor, call.cycles) == ("parasite", 3 * 1000 + 6)
    assert 3 * call.cycles / call.elapsed == pytest.approx(megahertz, rel=0.006)


def test_a_label_finds_its_own_processor_and_an_address_does_not(boot_both):
    machine = boot_both("LDA #7 : STA mine : BRA done : .mine EQUB 0", "RTS : .its EQUB 9")
    machine.run(until="done")
    assert (machine.memory["mine"], machine.parasite.memory["its"]) == (7, 9)
    assert (machine.host.memory[0x2000], machine.parasite.memory[0x2000]) == (0x20, 0xA9)
    assert (machine.parasite.a, machine.parasite.host) == (7, machine)


def test_each_processor_is_timed_in_its_own_clocks(starter):
    starter.run(frames=5)
    trace = starter.run(frames=10)
    assert abs(2 * trace.parasite.clocks - 3 * trace.clocks) < 100
    loop = trace.loop("frame")
    assert (loop.processor, loop.dropped) == ("parasite", 0)
    assert loop.period.mean == pytest.approx(3_000_000 / 50, rel=0.01)
    assert loop.busy.max < 500  # the wait for the host is no work
    assert trace.parasite.routine("draw").processor == "host"
    assert [each.value for each in trace.writes("column")][:2] == [24, 32]


def test_the_machine_does_the_same_whichever_processor_leads(starter):
    start = starter.snapshot()
    starter.run(frames=6)
    whole = starter.model.save()
    starter.parasite.restore(start)
    for side in [starter, starter.parasite] * 20:
        side.run(clocks=1234)
    starter.parasite.run(frames=6 - starter.frame)
    assert starter.model.save() == whole


def test_what_cannot_be_done_is_refused_by_name(starter, boot):
    trace = starter.run(frames=5)
    with pytest.raises(kit.UsageError, match="slack and its proof are not supported on the para"):
        trace.slack("step")
    with pytest.raises(kit.UsageError, match="'step' and 'draw' are on two"):
        trace.span("step", "draw")
    with pytest.raises(kit.UsageError, match="'bbc' has one processor"):
        boot("\nRTS", processor="parasite", machine="bbc")


def test_bounds_and_warnings_are_for_each_processors_own_cpu(boot_both):
    machine = boot_both(".fast ASL &3000,X : RTS", ".slow ASL &3000,X : RTS : CPU 1 : PHX")
    program = kit.assemble("main.asm", machine="bbc-tube")
    assert [kit.bounds(program, each).max for each in ("slow", "fast")] == [7 + 6, 6 + 6]
    assert "the 6502 in the host does not have" in machine.program.warnings[0].message
    with pytest.raises(kit.AssemblyError, match="can take 13 cycles"):
        boot_both("NOP", "ASL &3000,X \\ @cycles <= 12")


def test_breakpoints_stop_either_processor_and_steps_follow(starter):
    debugger = kit.Debugger(starter)
    debugger.break_at("draw"), debugger.break_at("main.asm:49")
    hits = [debugger.run().processor for _ in range(3)]
    assert (hits, debugger.instruction) == (["parasite", "host", "parasite"], "LDA $70")
    debugger.step()
    assert debugger.instruction == "CLC"
    debugger.back(), debugger.back()
    assert debugger.source.text.strip() == "JSR step"
    debugger.breakpoints.clear()
    debugger.break_on_write("column")
    assert str(debugger.run()) == "write to column of $10, on the parasite"


def test_the_report_says_whose_each_figure_is(starter, command):
    report = json.loads(command("run", "--json", "--routine", "step", "--frames", 8).stdout)
    assert (report["processor"], report["other_processor"]["processor"]) == ("host", "parasite")
    assert (report["routines"][0]["processor"], report["routines"][0]["worst"]["cycles"]) == (
        "parasite",
        16,
    )


def test_a_run_and_the_live_page_have_the_hazards_of_both(boot_both):
    machine = boot_both("LDA &3000", "LDA &3001")
    follower = HazardFollower(Playback(machine))
    follower.follow(RecordedKeys(), 3)
    hazards = machine.run(frames=3).hazards
    assert [(each.processor, each.address) for each in hazards] == [
        ("host", 0x3001),
        ("parasite", 0x3000),
    ]
    assert follower.hazards() == hazards


def test_basic_runs_on_the_parasite(save):
    listing = save("main.bas", "10 ON ERROR ?&71=ERR:END\n20 ?&70=PAGE DIV 256\n30 *LOAD NONE")
    machine = kit.boot(listing, machine="bbc-tube")
    machine.run(frames=10)
    assert machine.parasite.memory[0x70:0x72] == bytes([8, 214])


def test_calls_cross_the_tube(boot_both):
    """Acorn's client and host code give these answers too."""
    machine = boot_both("""
        LDA #6 : BLOCK poke : JSR OSWORD
        LDA #234 : LDX #0 : LDY #255 : JSR OSBYTE : STX &70
        LDA #132 : JSR OSBYTE : STY &71
        LDA #'Q' : JSR OSWRCH : LDA #8 : JSR OSWRCH : LDA #135 : JSR OSBYTE : STX &72
        LDA #0 : BLOCK line : JSR OSWORD : STY &73
        LDA #0 : BLOCK file : JSR OSFILE
        BLOCK load : JSR OSCLI : BRA done
        .poke EQUD &FFFF3000 : EQUB 42
        .line EQUW &3000 : EQUB 9, 32, 126
        .file EQUW name : EQUD &4000, &4000, &3000, &3003
        .load EQUS "LOAD " : .name EQUS "TEXT", 13
    """)
    machine.run(frames=3)
    for key in "H", "I", "RETURN":
        machine.press(key), machine.run(frames=2)
    machine.run(until="done")
    assert machine.parasite.memory[0x70:0x74] == bytes([0xFF, 0x20, ord("Q"), 2])
    assert (machine.host.memory[0x3000], machine.parasite.memory[0x4000:0x4003]) == (42, b"HI\r")


def test_errors_events_and_escape_reach_the_parasite(boot_both):
    machine = boot_both("""
        LDA #LO(event) : STA &220 : LDA #HI(event) : STA &221
        LDA #LO(error) : STA &202 : LDA #HI(error) : STA &203
        LDA #14 : LDX #4 : JSR OSBYTE
        BLOCK bad : JSR OSCLI
        .bad EQUS "LOAD NONE", 13
        .event STA &71 : RTS
        .error LDA (&FD) : STA &70
    """)
    machine.run(frames=3)
    trace = machine.press("ESCAPE", frames=4)
    assert [machine.parasite.memory[at] for at in (0x70, 0x71, 0xFF)] == [0xD6, 4, 0x80]
    handler = next(each for each in trace.parasite.handlers if each.timing.count)
    assert (handler.name, handler.timing.cycles.max) == ("event", 3 + 6)


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        (
            ['BLOCK bad : JSR OSCLI : .bad EQUS "LOAD NONE", 13'],
            "11:.*parasite.*'Not found'; the disc has no",
        ),
        (["NOP", 'BRK : EQUS 1, "Oops", 0'], "7:.*on the host, BRK.*'Oops'"),
        (["JSR &FD00"], r"on the parasite, the program jumped to \$FD00"),
    ],
)
def test_a_crash_names_its_processor_and_line(boot_both, sides, message):
    machine = boot_both(*sides)
    with pytest.raises(kit.RunError, match=message):
        machine.run(frames=3)


@pytest.mark.parametrize("kind", [0, 1, 2, 3, 6, 7])
def test_the_host_moves_a_page_with_each_type_of_transfer(boot_both, kind):
    """At the pace that the note gives: 24 microseconds a byte, 26 a pair, or 10 in a page."""
    move = "LDA &3000,Y : STA &FEE5" if kind & 1 else "LDA &FEE5 : STA &3000,Y"
    pause = f"FOR n, 1, {4 if kind > 3 else 18} : NOP : NEXT"
    step = f"{move} : INY : " * (2 if kind in (2, 3) else 1)
    host = f"""LDA #&C5 : JSR &406 : LDA #{kind} : BLOCK address : JSR &406
        SEI : LDY #0 : {pause}
        .byte {pause} : {step} BNE byte
        CLI : LDA #&85 : JMP &406
        .address EQUD &4080"""
    machine, page = boot_both("NOP", host), bytes(range(255, -1, -1))
    places = [(machine.parasite, slice(0x4080, 0x4180)), (machine.host, slice(0x3000, 0x3100))]
    (source, start), (target, end) = places[::-1] if kind & 1 else places
    source.memory[start] = page
    machine.run(until="done")
    assert target.memory[end] == page


@pytest.mark.parametrize("has_roms", [False, True])
def test_the_second_processor_elite_reaches_flight_with_its_split(program, has_roms):
    folder = program("elite-source-code-6502-second-processor/5-compiled-game-discs")
    names = ["os.rom", "BASIC.ROM", "b/DFS-1.2.rom", "tube/6502Tube.rom"] * has_roms
    roms = [program("jsbeeb/public/roms") / name for name in names]
    machine = kit.boot(folder / "elite-6502sp-sng45.ssd", machine="bbc-tube", rom=roms)
    machine.run(frames=1200)
    for key in "N", "SPACE", "F0":
        machine.press(key, frames=20), machine.run(frames=150)
    values = {each.value for each in machine.run(frames=2).writes("ULA_CONTROL")}
    assert values == {0x18, 0x14}  # mode 1's pixels for space, and mode 2's for the dashboard
    space, dashboard = (
        {*map(tuple, rows.reshape(-1, 3))} for rows in np.split(machine.display, [192])
    )
    assert len(space) <= 4 < len(dashboard)
