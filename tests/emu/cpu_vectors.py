"""The per-cycle test vectors in KIT_TEST_DATA, and how a 6502 or a 65C02 is held to one."""

import gzip
import json

from beamkit_emu.events import Logging
from beamkit_emu.state import NEVER
from beamkit_emu.tracing.marks import SYSTEM_CODE, WRITTEN

REGISTERS = "pc", "s", "a", "x", "y", "p"
BREAK = 0x10  # the CPU has no such bit, so the vectors' value for it means nothing


def read_vectors(data, name):
    with gzip.open(data / f"vectors/{name}.jsonl.gz", "rt") as lines:
        return [json.loads(line) for line in lines]


def prepare(machine, state):
    for name in REGISTERS:
        setattr(machine.cpu, name, state[name])
    for address, value in state["ram"]:
        machine.memory[address] = value


def assert_state(machine, case):
    final = case["final"] | {"p": case["final"]["p"] & ~BREAK}
    found = {name: getattr(machine.cpu, name) for name in REGISTERS}
    found["ram"] = [[address, machine.memory[address]] for address, _ in final["ram"]]
    assert found == final, case["name"]


def run_whole(machine, case):
    """With time to spare and no mark to change, so that only a rare one goes cycle by cycle."""
    prepare(machine, case["initial"])
    model, state = machine.model, machine.model.state
    for address, _ in case["final"]["ram"]:
        state.marks[address] = WRITTEN
    state.marks[case["initial"]["pc"]] = state.code_mark = SYSTEM_CODE
    start, state.last_break = state.clock, state.clock + 1
    model.breakpoints[case["final"]["pc"]] = 1
    model.advance(start + 20, NEVER, Logging.OFF)
    model.breakpoints[case["final"]["pc"]] = 0
    assert state.clock - start == len(case["cycles"]), case["name"]
    assert_state(machine, case)
