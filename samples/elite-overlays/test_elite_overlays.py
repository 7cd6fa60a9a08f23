"""Tests that read as a tutorial. `machine` is this folder's project, freshly booted.

A label such as `docked.hangar` counts only while its own overlay is in memory, so reaching one
shows both where the CPU is and which file was loaded.
"""

import pytest

import kit

OSCLI, BRKV, ERROR_POINTER = 0xFFF7, 0x0202, 0xFD
OVERLAY, SHIP, SPARE = 0x11E3, 0x5600, 0x0400
NOT_FOUND, BAD_COMMAND = (214, b"Not found"), (254, b"Bad command")


def press(machine, key, until):
    """Hold a key down until the program gets somewhere."""
    machine.hold(key)
    trace = machine.run(until=until)
    machine.release(key)
    return trace


def enter_hangar(machine):
    machine.run(until="docked.at_title")
    press(machine, "SPACE", until="docked.in_hangar")


def launch(machine):
    enter_hangar(machine)
    press(machine, "L", until="flight.flying")


def is_loaded(machine, name, address):
    file = next(file for file in machine.program.files if file.name == name)
    return machine.memory[address : address + 64] == file.data[:64]


def word(machine, address):
    return int.from_bytes(machine.memory[address : address + 2], "little")


def last_error(machine):
    error = word(machine, ERROR_POINTER)
    return machine.memory[error], machine.memory[error + 1 : error + 40].split(b"\0")[0]


def obey(machine, command):
    machine.memory[SPARE:] = command + b"\r"
    machine.call(OSCLI, x=SPARE % 256, y=SPARE // 256)


def test_launching_runs_the_flight_code_and_loads_a_ship_file(machine):
    enter_hangar(machine)
    assert is_loaded(machine, "T.CODE", OVERLAY)

    press(machine, "L", until="flight.flying")
    assert is_loaded(machine, "D.CODE", OVERLAY)
    assert is_loaded(machine, "D.SHIPA", SHIP)


def test_a_jump_changes_only_the_ship_file(machine):
    launch(machine)
    press(machine, "H", until="scatter_stars")
    assert is_loaded(machine, "D.CODE", OVERLAY)
    assert is_loaded(machine, "D.SHIPB", SHIP)


def test_docking_runs_the_docked_code_from_its_jump_table(machine):
    launch(machine)
    press(machine, "D", until="docked")
    assert machine.cpu.pc == OVERLAY

    machine.run(until="docked.in_hangar")
    assert machine.memory["voyages"] == 1


def test_dying_returns_into_the_code_that_was_just_loaded(machine):
    launch(machine)
    press(machine, "ESCAPE", until="flight.leave")
    after_the_call = machine.cpu.pc + 7  # LDX, LDY and JSR
    assert machine.source_at(after_the_call).file.endswith("flight.asm")

    machine.run(until=after_the_call)
    assert machine.source_at(after_the_call).text.strip() == "JMP game_over"
    machine.run(until="docked.at_title")


@pytest.mark.kit(defines={"RELOAD": False})
def test_without_the_reload_a_quick_death_is_not_found(machine):
    """The first break handler: the flight code can only say what happened, and hang."""
    launch(machine)
    press(machine, "ESCAPE", until="hang")
    assert last_error(machine) == NOT_FOUND
    assert is_loaded(machine, "D.CODE", OVERLAY)


@pytest.mark.kit(defines={"RELOAD": False})
def test_the_fault_hides_once_the_disc_has_stopped(machine):
    launch(machine)
    machine.run(frames=150)  # three seconds, after which the filing system reads the catalogue
    press(machine, "ESCAPE", until="docked.at_title")
    assert is_loaded(machine, "T.CODE", OVERLAY)


def test_an_error_while_docked_goes_back_to_the_title(machine):
    """The second break handler. It has the first one's place in the jump table."""
    enter_hangar(machine)
    obey(machine, b"DELETE D.CODE")  # from the copy in memory, which no other test sees
    press(machine, "L", until="docked.restart_with_error")
    assert last_error(machine) == BAD_COMMAND
    machine.run(until="docked.at_title")


def test_a_missing_pilot_is_reported_and_the_game_goes_on(machine):
    """The third break handler, which is on BRKV for only one command."""
    enter_hangar(machine)
    usual = word(machine, BRKV)
    press(machine, "R", until="docked.report_and_go_on")
    assert last_error(machine) == NOT_FOUND

    machine.run(until="docked.in_hangar")
    assert word(machine, BRKV) == usual


def test_a_pilot_is_saved_and_restored(machine):
    enter_hangar(machine)
    machine.memory["voyages"] = 5
    press(machine, "S", until="docked.hangar")
    machine.memory["voyages"] = 0
    press(machine, "R", until="docked.hangar")
    assert machine.memory["voyages"] == 5


def test_the_handler_costs_the_same_through_every_swap(machine):
    enter_hangar(machine)
    journey = [("L", "flight.flying"), ("D", "docked.in_hangar")]
    for key, until in [*journey, journey[0], ("ESCAPE", "docked.at_title")]:
        trace = press(machine, key, until)
        timer = trace.routine("timer")
        # Thirteen loads and stores at 6 each, 4 to acknowledge, and 9 to leave.
        assert timer.cycles.min == timer.cycles.max == 13 * 6 + 4 + 9
        assert timer.lines <= {190, 191}
        assert trace.hazards == []


def test_timings_follow_the_overlay(machine):
    launch(machine)
    trace = machine.run(frames=5)
    assert trace.routine("move_stars").count >= 4
    with pytest.raises(kit.KitError, match="was not reached"):
        trace.routine("docked.title")


def test_the_slack_is_what_the_sweep_finds(machine):
    """These frames have no hazard for T1 from 14566 to 14644, and a step of it is two clocks."""
    machine.run(frames=50)
    slack = machine.run(frames=50).slack("timer")
    assert (slack.early, slack.late) == pytest.approx((2 * 56, 2 * 22), abs=2)
