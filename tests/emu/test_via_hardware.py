"""6522 corner cases, with the values that real machines gave.

Chris Evans and Tom Seddon devised and measured them, and jsbeeb's `via.js` records the results
under the names that are used here. In a case, `ACR=40` loads and stores a byte, `ACR=` only stores,
`IFR?` reads a result, `+3` waits for three of the VIA's cycles, and `[...]` is 6502 source.
"""

import re

import pytest

from beamkit_emu.chips.via6522 import REGISTER_NAMES

RESULTS = 0x900
BOTH = "bbc", "master"


def around_an_underflow(before, after, last):
    """ACR changes well before T1's underflow, at it, just before, at it again, and to `last`."""
    look = "[LDA IFR : LDY T1CL] +2 [LDX IFR : LDY T1CL] A? X? Y?"
    changes = [f"ACR={after} +4", f"+4 ACR={after}", f"+3 ACR={after} +1"]
    changes += [f"+3 [BIT 0] ACR={after}", f"+4 ACR={last}"]
    return "T1CL=06 " + " ".join(f"ACR={before} T1CH=00 {change} {look}" for change in changes)


def after_two_underflows(before, after):
    look = "IFR? T1CL? +2"
    return f"ACR={before} T1CL=0A T1CH=00 {look} {look} {look} ACR={after} +8 {look} {look}"


def through_zero(timer):
    return " ".join(f"{timer}CL=04 {timer}CH=00 +{wait} {timer}CL?" for wait in range(1, 7))


COUNTING = "[LDA #LO(T1CL) : STA &50 : LDA #HI(T1CL) : STA &51 : LDX #0 : LDY #0] T1CL=14 T1CH=00"
LONG_WAIT = "[LDY #120 : .outer LDX #0 : .inner DEX : BNE inner : DEY : BNE outer]"

CASES = {
    "AC1": (
        "DDRB=FF ORB=00 ACR=80 T1CL=04 T1CH=00 +3 IFR? +2 ACR=C0 T1CL? IFR? ORB?",
        "64 0 0 128",
    ),
    "AC2": ("ACR=00 T1CL=02 T1CH=00 ACR=40 T1CL? IFR?", "0 0"),
    "AC3": ("ACR=40 T1CL=02 T1CH=00 ACR=00 T1CL? IFR?", "0 0"),
    "AC4": (after_two_underflows("40", "00"), "0 3 64 3 64 3 64 3 0 3"),
    "AC5": (after_two_underflows("00", "40"), "0 3 64 3 0 3 0 3 0 3"),
    "AC6": (around_an_underflow("40", "00", "C0"), "64 0 1 64 0 1 64 0 1 64 0 1 64 64 1"),
    "AC7": (around_an_underflow("00", "40", "C0"), "64 64 1 64 0 1 64 64 1 64 0 1 64 0 1"),
    "C1": (f"{COUNTING} T1CL?", "18"),
    "C2": (f"{COUNTING} [LDA (&50), Y] A?", "18"),
    "C3": (f"{COUNTING} [LDA (&50, X)] A?", "17"),
    "I1": ("ACR=00 T1CL= T1CH= +2 IFR? T1LH=00 IFR?", "64 0"),
    "I2": (
        "[LDA #&7F : STA &FE4E : LDA #LO(count) : STA &204 : LDA #HI(count) : STA &205]"
        " IER=C0 ACR=00 T1CL=03 T1CH=00 +1 IFR=7F [LDY IFR : LDX #0 : CLI : SEI] X? Y?",
        "1 192",
    ),
    "PB2": ("DDRB=FF ORB=00 ACR=80 T1CL=03 T1CH=00 ACR= +2 ACR=80 ORB?", "128"),
    "PB6": (
        "ACR=20 T2CL=64 T2CH=00 T2CL? DDRB=00 ORA_NH=40 T2CL? DDRB=FF T2CL? ORA_NH=40 T2CL?"
        " ORA_NH=00 T2CL? DDRB=00 T2CL? DDRB=FF T2CL? DDRB=00 T2CL?",
        "100 100 99 99 99 99 98 98",
    ),
    "PB7": (
        "DDRB? ORB? DDRB=FF ORB? DDRB=00 ORB? ACR? ACR=80 ORB=00 T1CL=00 T1CH=FF ORB?"
        f" {LONG_WAIT} ORB? DDRB=FF ORB? ACR=00 ORB?",
        "0 255 0 255 0 127 255 128 0",
    ),
    "T11": ("ACR=00 " + through_zero("T1"), "1 0 255 4 3 2"),
    "T12": (
        "ACR=00 T1CL=02 T1CH=00 T1LL=FF T1CL? T1CL=03 T1CH=00 +2 T1LL=FF T1CL?",
        "253 0",
    ),
    "T21": ("ACR=20 T2CL=01 T2CH=00 T2CL? T2CL=FF T2CH=FF T2CL? T2CL?", "1 255 255"),
    "T22": ("ACR=00 " + through_zero("T2"), "1 0 255 254 253 252"),
    "T23": ("ACR=40 T2CL=FF T2CH= ACR=60 T2CL? ACR=40 T2CL?", "251 249"),
}


def source_of(case):
    results = iter(range(RESULTS, RESULTS + 256))
    for step in re.findall(r"\[.*?\]|\S+", case):
        name, _, value = step.partition("=")
        if step[0] == "[":
            yield step[1:-1]
        elif step[0] == "+":
            yield from ["NOP"] * int(step)
        elif step in ("A?", "X?", "Y?"):
            yield f"ST{step[0]} {next(results)}"
        elif step[-1] == "?":
            yield f"LDA {step[:-1]} : STA {next(results)}"
        else:
            yield f"LDA #&{value} : STA {name}" if value else f"STA {name}"


@pytest.fixture
def check(boot):
    def check(name, case, measured):
        names = [f"{register} = {at}" for at, register in enumerate(REGISTER_NAMES, 0xFE60)]
        lines = ["", *names, ".case SEI", *source_of(case), "RTS", ".count INX : RTI"]
        machine, expected = boot("\n".join(lines), machine=name), list(map(int, measured.split()))
        machine.call("case")
        assert list(machine.memory[RESULTS : RESULTS + len(expected)]) == expected

    return check


@pytest.mark.parametrize("name", BOTH)
@pytest.mark.parametrize("case", CASES)
def test_case(check, name, case):
    check(name, *CASES[case])


@pytest.mark.parametrize(("name", "measured"), [("bbc", "12"), ("master", "13")])
def test_c4_an_indexed_shift_is_a_cycle_shorter_on_the_master(check, name, measured):
    check(name, f"{COUNTING} [ASL T1CL, X] T1CL?", measured)


def test_c5_an_undocumented_shift_through_a_pointer(check):
    """This one value is jsbeeb's own."""
    check("bbc", f"{COUNTING} [EQUB &03, &50] T1CL?", "12")


def test_a_65c12_reads_twice_and_writes_once(check):
    check("master", "T2CH=01 T2CL=01 T2CH=00 [DEC T2CL] IFR? T2CH=00 T2CL?", "0 252")
