"""The Electron, against captures from real ULAs and its Advanced User Guide."""

import pytest

import kit
from beamkit_emu.events import Kind, Logging
from beamkit_emu.state import NEVER
from kit.firmware import run_loop

IDLE = "\n.idle JMP idle"


def in_mode(boot, mode, source="", machine="electron"):
    start = f": LDA #22 : JSR OSWRCH : LDA #{mode} : JSR OSWRCH\n.ready\n"
    booted = boot(start + source + IDLE, machine=machine)
    booted.run(until="ready")
    return booted


# David Banks's captures of the IRQ pin, in sixteenths of a microsecond from the first pixel.
@pytest.mark.parametrize(
    ("mode", "captured"),
    [(4, [101361, 261887, 421361, 581375]), (6, [101361, 255743, 421361, 575231])],
)
def test_the_interrupts_are_where_real_chips_raise_them(boot, mode, captured):
    machine = in_mode(boot, mode)
    machine.run(clocks=2 * 80_000 - machine.clock % 80_000)
    raised, end = [], machine.clock + 80_000
    for _ in run_loop.slices(machine.model, machine.firmware, end, NEVER, Logging.HANDLERS):
        events = machine.model.events()
        events = events[events["kind"] == Kind.REQUEST]
        raised += ((events["clock"] - events["detail"]) % 80_000).tolist()
    assert raised == [round(each / 8) for each in captured]
    assert machine.beam[0] == 0


@pytest.mark.parametrize(
    ("mode", "lines"), [(0, 256), (1, 256), (2, 256), (3, 200), (4, 0), (6, 0)]
)
def test_the_share_of_ram_that_each_mode_leaves(boot, mode, lines):
    """A line is 64 cycles of 1 MHz, and where it shows 80 bytes the CPU gets 24 of them."""
    machine = in_mode(boot, mode, "SEI")
    machine.run(frames=2)
    costs = machine.run(clocks=4 * 80_000).costs()
    assert costs.cycles == pytest.approx(4 * (40_000 - 2 * 40 * lines), abs=4)
    assert costs.dma == pytest.approx(4 * 2 * 80 * lines, abs=80)


def test_rom_runs_at_twice_the_speed_of_ram(boot):
    machine = in_mode(boot, 6, "SEI\n.wait JMP wait\n.work LDA &C000 : LDA &C000 : RTS")
    machine.run(until="wait")
    call = machine.call("work")
    # Each LDA has three cycles in RAM and one in ROM, after which RAM waits for the 1 MHz clock.
    assert (call.cycles, call.elapsed) == (14, 2 * 14)
    assert machine.call(machine.firmware.rom.labels["do_nothing"]).elapsed == 2 + 3 * 2 + 2


@pytest.mark.parametrize("mode", range(7))
def test_text_colours_and_scrolling_look_as_on_the_model_b(boot, mode):
    codes = [23, 1, *bytes(8), 19, 1, 5, 0, 0, 0]
    for line in range(40):
        codes += [17, line % 7 + 1, 17, 128 + line % 3 * 2, *f"Line {line}\r\n".encode()]
    table = "\n".join(f"EQUB {code}" for code in codes)
    source = f"""
        LDA #LO(codes) : STA &70 : LDA #HI(codes) : STA &71
        .next LDY #0 : LDA (&70),Y : JSR OSWRCH : INC &70 : BNE test : INC &71
        .test LDA &70 : CMP #LO(end) : BNE next : LDA &71 : CMP #HI(end) : BNE next
        JMP end
        .codes {table}
        .end
    """
    pictures = []
    for name in "electron", "bbc":
        machine = in_mode(boot, mode, source, name)
        machine.run(until="idle")
        machine.run(frames=2)
        pictures.append(machine.display[:250])
    assert (pictures[0] != pictures[0][0, 0]).any()
    assert (pictures[0] == pictures[1]).all()


def test_mode_7_gives_mode_6_and_the_clock_runs_at_100_hz(boot):
    machine = in_mode(boot, 7)
    assert machine.memory[0x355] == 6
    machine.run(frames=1)
    before = machine.memory[0x296]
    machine.run(frames=10)
    assert machine.memory[0x296] - before == 20


def test_the_keyboard_is_a_paged_rom(boot):
    machine = in_mode(boot, 6, "SEI : LDA #8 : STA &FE05")
    machine.run(until="idle")
    machine.hold("SPACE", "A")
    assert [machine.memory[at] for at in (0xBFFE, 0xAFFF, 0xBFFD, 0x8000)] == [8, 4, 0, 12]


def test_every_key_reaches_the_system_as_on_the_model_b(boot):
    electron, bbc = (in_mode(boot, 6, machine=name) for name in ("electron", "bbc"))
    for name in electron.model.input.keys:
        electron.hold(name)
        number = bbc.model.input.keys[name]
        assert electron.call(0xFFF4, a=129, x=255 - number, y=255).x == 255, name
        electron.release(name)
        assert electron.call(0xFFF4, a=129, x=255 - number, y=255).x == 0, name
    electron.run(frames=2)
    electron.call(0xFFF4, a=15)
    electron.press("Q", frames=3)
    assert electron.call(0xFFE0).a == ord("Q")


def test_the_cassette_is_named(boot):
    machine = in_mode(boot, 6, "STA &FE04")
    machine.run(frames=1)
    assert [each.feature for each in machine.not_emulated] == ["the cassette interface"]


def test_a_replay_equals_the_run():
    machine = kit.boot("electron-split")
    start = machine.snapshot()
    machine.run(frames=20)
    end = machine.clock, repr(machine), machine.memory[:0x8000], machine.screen.tobytes()
    machine.restore(start)
    list(run_loop.slices(machine.model, machine.firmware, end[0], NEVER, Logging.BUS))
    assert (machine.clock, repr(machine), machine.memory[:0x8000], machine.screen.tobytes()) == end
