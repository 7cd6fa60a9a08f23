"""The User VIA through the CPU. Expected values follow the data sheet's timing diagrams."""

from itertools import pairwise

import pytest

PRELUDE = """
    ORB = &FE60 : DDRB = &FE62 : T1CL = &FE64 : T1CH = &FE65 : T1LL = &FE66 : T1LH = &FE67
    T2CL = &FE68 : T2CH = &FE69 : ACR = &FE6B : IFR = &FE6D : IER = &FE6E
    MACRO set register, value : LDA #value : STA register : ENDMACRO
    MACRO ticks n : IF n : FOR i, 1, n : NOP : NEXT : ENDIF : ENDMACRO
    .test SEI
"""


@pytest.fixture
def read_after(boot):
    """A store and then a load reach the VIA three of its cycles apart. Each NOP adds one."""

    def read_after(setup, register, delays):
        cases = (f"{setup} : ticks {n} : LDA {register} : STA &70 + {n}" for n in range(delays))
        machine = boot("\n".join([PRELUDE, *(f"    {case}" for case in cases), "    RTS"]))
        machine.call("test")
        return list(machine.memory[0x70 : 0x70 + delays])

    return read_after


def test_t1_counts_through_ffff_and_reloads(read_after):
    assert read_after("set T1CL, 4 : set T1CH, 0", "T1CL", 10) == [2, 1, 0, 255, 4, 3, 2, 1, 0, 255]


def test_t2_does_not_reload(read_after):
    assert read_after("set T2CL, 4 : set T2CH, 0", "T2CL", 6) == [2, 1, 0, 255, 254, 253]


@pytest.mark.parametrize(("timer", "flag"), [("T1", 0x40), ("T2", 0x20)])
def test_the_flag_rises_as_the_counter_passes_zero(read_after, timer, flag):
    setup = f"set {timer}CL, 4 : set {timer}CH, 0"
    assert read_after(setup, "IFR", 5) == [0, 0, 0, flag, flag]


def test_a_flag_survives_a_clear_in_the_cycle_that_raises_it(boot):
    def flags(delay):
        source = f"    set T1CL, 4 : set T1CH, 0 : ticks {delay} : LDA T1CL : LDA IFR : RTS"
        return boot(PRELUDE + source).call("test").a

    assert [flags(3), flags(4)] == [0x40, 0]


@pytest.mark.parametrize(("acr", "flag"), [(0x00, 0), (0x40, 0x40)])
def test_only_a_free_running_t1_fires_again(read_after, acr, flag):
    setup = f"set ACR, {acr} : set T1CL, 20 : set T1CH, 0 : ticks 25 : LDA T1CL : ticks 25"
    assert read_after(setup, "IFR", 1) == [flag]


def test_a_free_running_t1_has_a_period_of_its_latch_plus_two(boot):
    machine = boot(f"""{PRELUDE}
    set &FE4E, &7F : set &204, LO(irq) : set &205, HI(irq)
    set ACR, &40 : set IER, &C0 : set T1CL, LO(998) : set T1CH, HI(998) : CLI
    .idle JMP idle
    .irq BIT T1CL : RTI
    """)
    raised = [each.start - each.latency for each in machine.run(1).routine("irq").activations]
    assert {later - earlier for earlier, later in pairwise(raised)} == {2000}


def test_t1_drives_pb7_low_until_it_runs_out(read_after):
    setup = "set DDRB, &FF : set ACR, &80 : set T1CL, 4 : set T1CH, 0"
    assert read_after(setup, "ORB", 5) == [0, 0, 0, 0x80, 0x80]


def test_t2_counts_falls_of_pb6(read_after):
    pulse = "set ORB, &40 : set ORB, 0"
    setup = f"set DDRB, &FF : set ACR, &20 : set T2CL, 9 : set T2CH, 0 : {pulse} : {pulse}"
    assert read_after(setup, "T2CL", 2) == [7, 7]


def test_ier_sets_and_clears_by_its_top_bit(read_after):
    assert read_after("set IER, &E1 : set IER, &20", "IER", 1) == [0xC1]


@pytest.mark.parametrize(
    ("address", "stretched"),
    [
        *((address, True) for address in (0xFC00, 0xFDFF, 0xFE00, 0xFE1F, 0xFE4B, 0xFE7B, 0xFEC0)),
        *((address, False) for address in (0xFBFF, 0xFE20, 0xFE3F, 0xFE80, 0xFEE0, 0xFF00)),
    ],
)
def test_a_slow_access_ends_with_a_1_mhz_cycle(boot, address, stretched):
    """The first access puts the clocks in step. Then the wait depends on the cycles between."""
    machine = boot(f"\nSEI : LDA &FE4B : .a LDA {address} : .b BIT 0 : LDA {address} : .c NOP")
    machine.run(until="a")
    clocks = [machine.run(until=label).clocks for label in "bc"]
    assert clocks == ([4 + 2, 7 + 1] if stretched else [4, 7])
