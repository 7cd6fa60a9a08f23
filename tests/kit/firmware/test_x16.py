"""The X16's memory, its built-in KERNAL, and the parallax probe."""

import json

import numpy as np
import pytest
from PIL import Image

import kit
from kit.project.pipeline import build
from tests.kit.firmware.x16_calls import print_to

CHROUT, GETIN, JOYSTICK_GET, SCREEN_MODE, PLOT = 0xFFD2, 0xFFE4, 0xFF56, 0xFF5F, 0xFFF0
TEXT = 0x1B000


def test_the_interrupt_path_has_the_real_frame_and_cost(boot_x16):
    machine = boot_x16("""
        SEI : LDA #LO(irq) : STA &314 : LDA #HI(irq) : STA &315
        LDA #4 : STA 1 : LDA #&AA : LDX #&BB : LDY #&CC : CLI
        .wait EQUB &CB : BRA wait
        .irq LDA #1 : STA &9F27 : PLY : PLX : PLA : RTI
    """)
    machine.run(until="irq")
    y, x, _, _, low, high, bank, a = machine.memory[0x101 + machine.s : 0x109 + machine.s]
    assert (y, x, high << 8 | low, bank, a) == (0xCC, 0xBB, 0x03C3, 4, 0xAA)
    machine.run(frames=1)
    irq = machine.run(frames=3).routine("irq")
    assert (irq.cycles.max, irq.os.max, irq.elapsed.approximate) == (24, 17, False)
    assert irq.latency.max == 1 + 57  # the line is sampled a clock after it falls


def test_a_via_counts_cpu_clocks(boot_x16):
    machine = boot_x16("""
        SEI : LDA #LO(irq) : STA &314 : LDA #HI(irq) : STA &315 : STZ &9F26
        LDA #&40 : STA &9F0B : LDA #&C0 : STA &9F0E : LDA #&E6 : STA &9F04 : LDA #3
        STA &9F05 : CLI
        .wait EQUB &CB : BRA wait
        .irq BIT &9F04 : PLY : PLX : PLA : RTI
    """)
    ticks = machine.run(clocks=10_000).routine("irq")
    assert set(np.diff([each.start for each in ticks.activations])) == {998 + 2}
    assert ticks.interrupts == {"VIA1 T1"}


def test_banks_of_ram_and_slow_addresses(boot_x16):
    machine = boot_x16("""
        LDA #5 : STA 0 : STA &A000 : INC 0 : STZ &A000 : DEC 0 : LDX &A000 : BRA done
        .slow STA &9F40 : RTS
    """)
    machine.run(until="done")
    call = machine.call("slow")
    assert (machine.x, call.cycles, call.elapsed) == (5, 10, 13)


def test_a_bank_that_is_not_fitted_keeps_nothing(boot_x16):
    machine = boot_x16("""LDA #&11 : STA &A000 : LDA #65 : STA 0 : STA &A000
        LDX &B234 : LDA #1 : STA 0 : LDY &A000""")
    machine.run(until="done")
    assert (machine.x, machine.y) == (0xB2, 0x11)
    (missing,) = machine.not_emulated
    assert ("not fitted" in missing.feature, missing.source.line) == (True, 3)
    machine.memory[0] = 65
    machine.memory[0xA000:0xA002] = b"ab"
    machine.memory[0] = 1
    assert machine.memory[0xA000] == 0x11


def test_a_reset_of_vera_is_reported_with_its_line(boot_x16):
    machine = boot_x16("LDA #&80\nSTA &9F25")
    machine.run(frames=1)
    (missing,) = machine.not_emulated
    assert ("after a reset" in missing.feature, missing.source.line) == (True, 3)


def test_text_in_colour_wraps_and_scrolls(x16):
    print_to(x16, b"\x1c\x01\x05A\x12[\r1")
    assert bytes(x16.vram[TEXT:][:4]) + bytes(x16.vram[TEXT + 256 :][:1]) == b"\x01\x21\x9b\x211"
    x16.call(SCREEN_MODE, a=6, p=0)
    size = x16.call(SCREEN_MODE, p=1)
    assert (size.a, size.x, size.y) == (6, 20, 15)
    x16.call(PLOT, x=14, y=19, p=0)
    print_to(x16, b"BC")
    assert (x16.vram[TEXT + 13 * 256 + 38], x16.vram[TEXT + 14 * 256]) == (2, 3)


def test_keys_and_joysticks(x16):
    x16.press("a", "RETURN")
    assert [x16.call(GETIN).a for _ in range(3)] == [0x41, 0x0D, 0]
    x16.hold("LEFT", "JOY_A")
    pads = [x16.call(JOYSTICK_GET, a=number) for number in range(3)]
    assert [(each.a, each.x, each.y) for each in pads] == [
        (0xFD, 0xFF, 0),
        (0xFF, 0x7F, 0),
        (0xFF,) * 3,
    ]


def test_chrin_gives_a_line_as_it_was_left(boot_x16):
    machine = boot_x16("LDX #0 : .more JSR &FFCF : STA &400,X : INX : CMP #13 : BNE more")
    for key in "1", "2", "DELETE", "B", "RETURN":
        machine.press(key, frames=1)
    assert machine.memory[0x400:0x403] == b"1B\r"


def load(boot_x16, name, secondary, target, address):
    machine = boot_x16(f"""
        LDA #1 : LDX #8 : LDY #{secondary} : JSR &FFBA
        LDA #{len(name)} : LDX #LO(name) : LDY #HI(name) : JSR &FFBD
        LDA #{target} : LDX #LO({address}) : LDY #HI({address}) : JSR &FFD5 : BRA done
        .name EQUS "{name}"
    """)
    machine.run(until="done")
    return machine


def test_load(boot_x16, save):
    save("data/Level.bin", b"\x00\x40abc")
    assert load(boot_x16, "DATA/LEVEL.BIN", 1, 0, 0).memory[0x4000:0x4003] == b"abc"
    assert bytes(load(boot_x16, "DATA/LEVEL.BIN", 2, 3, 0x10).vram[0x10010:][:5]) == b"\0@abc"
    banked = load(boot_x16, "DATA/LEVEL.BIN", 0, 0, 0xBFFE)
    assert (banked.memory[0], banked.memory[0xA000], banked.y, banked.x) == (2, ord("c"), 0xA0, 1)


@pytest.mark.parametrize("name", ["../OUTSIDE.BIN", "LINK.BIN", "NONE"])
def test_load_finds_nothing_outside_the_project(boot_x16, tmp_path, monkeypatch, name):
    (tmp_path / "OUTSIDE.BIN").write_bytes(b"1234")
    (tmp_path / "game").mkdir()
    (tmp_path / "game/LINK.BIN").symlink_to(tmp_path / "OUTSIDE.BIN")
    monkeypatch.chdir(tmp_path / "game")
    machine = load(boot_x16, name, 2, 0, 0x4000)
    assert (machine.a, machine.p & 1) == (4, 1)
    assert name in machine.firmware.warnings()[0]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("JSR &FF87", r"main.asm:2:1: error: the built-in KERNAL does not have RAMTAS \(\$FF87\)"),
        ("BRK", r"main.asm:2:1: error: BRK at \$1000"),
        ("LDA #13 : STA 1 : JSR &C009", "ROM bank 13"),
        ("NOP : EQUB &DB", r"STP at \$1001"),
    ],
)
def test_what_stops_a_run(boot_x16, source, message):
    with pytest.raises(kit.RunError, match=message):
        boot_x16(source).run(frames=1)


@pytest.fixture
def probe(data):
    return data / "probes/x16/bands.s"


def test_the_probe_is_the_file_that_cc65_makes(probe):
    assert build([probe], {"machine": "x16"}).image() == probe.with_suffix(".prg").read_bytes()


@pytest.mark.parametrize("suffix", [".s", ".prg"])
def test_the_probes_picture_and_costs(probe, suffix):
    labels = probe.with_suffix(".lbl") if suffix == ".prg" else None
    machine = kit.boot(probe.with_suffix(suffix), machine="x16", labels=labels)
    machine.run(until="idle")
    trace = machine.run(frames=61)
    assert (machine.screen == np.array(Image.open(probe.with_suffix(".png")).convert("RGB"))).all()
    rulers = [512 - int(np.argmax(row[:, 0] > 200)) for row in machine.screen]
    assert rulers == list(np.repeat([30, 61, 91, 122, 152, 183], 80))
    on_line = [each.cycles for each in trace.routine("irq").activations if each.interrupt == "LINE"]
    assert (min(on_line), max(on_line), str(trace.routine("line").cycles)) == (107, 115, "98-106")


def test_a_define_from_the_command_line_moves_the_interrupts(command):
    report = json.loads(command("run", "x16-parallax", "-D", "LEAD=20", "--json").stdout)
    assert report["handlers"][-1]["lines"] == [60, 140, 220, 300, 380, 460]


@pytest.mark.parametrize(("line", "is_named"), [(3, True), (200, False)])
def test_a_scroll_that_would_tear_the_next_line_is_named(boot, line, is_named):
    """Only the top row has text, so only there does a scroll change a pixel."""
    machine = boot(
        f"""
        LDX #79 : .text LDA #'A' : JSR &FFD2 : DEX : BNE text : SEI
        .wait LDA &9F28 : CMP #{line} : BNE wait : BIT &9F26 : BVS wait
        INC &9F39
        .idle JMP idle
        """,
        machine="x16",
    )
    machine.run(frames=4)
    named = [each.source.text.strip() for each in machine.not_emulated]
    assert named == ["INC &9F39"] * is_named
