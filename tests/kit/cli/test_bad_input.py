"""Seeded damage to images, settings and command lines."""

import random
from contextlib import suppress
from pathlib import Path

import click
import pytest

import kit
from beamkit_asm.formats import dsd, ssd
from beamkit_asm.program import SavedFile
from kit import cli
from kit.firmware.own_roms.acorn import rom_set
from kit.project.pipeline import build
from kit.reports import reporting
from tests.asm.atr_images import atr_image
from tests.fuzzing import rounds

SOURCE = 'N =? 1\nORG &1900\n.start LDA #N : RTS\nSAVE "CODE", start, P%\n'
BASIC = b'10 MODE 7:PRINT "a";TIME\n20 IF A% THEN 10 ELSE GOTO 30\n*FX 0\n40 DEF PROCa:P.&FF:REM\n'
SETTINGS = """machine = "bbc"
dialect = "beebasm"
sources = ["main.asm"]
include = ["lib"]
labels = "main.lbl"
boot = "*RUN CODE"
output = "out.ssd"
frames = 1
disc-title = "TITLE"
disc-option = 3
disc-cycle = 1
disc-base = "base.ssd"
[defines]
N = 2
"""
TEXTS = [
    *"0 -1 1 3 256 1e999 nan inf = N= N=1 N=nan N=1e999 N=0x N=1..2 N=2..1 N=1..2:0 . *".split(),
    *"main.asm main.lbl base.ssd kit.toml folder loop loop.ssd loop.png main.asm/a.png".split(),
    *"a.ssd a.dsd a.bin a.png a.gif a.html a.lst start bbc gb atari 6502 ca65 mads rgbds".split(),
    *["", " ", "é", "\udce9", '"', "[red]", "a\nb", "-p", "-p 999", "*RUN \u0100", "N=" + "9" * 30],
    *["a" * 300, "a" * 300 + ".png", "N=" + "9" * 5000, 'N="\udce9"', "N=1..1" + "0" * 30],
]
TOML_VALUES = [
    *"0 -1 1.5 nan true [] [1] [[]] {} {a=1} 1979-05-27 07:32:00".split(),
    *['""', '"\\u0000"', '[""]', "9" * 5000, "[" * 2000, "0x" + "f" * 5000],
    *(form % text for form in ("'%s'", "['%s']") for text in TEXTS),
]


def damaged(data, generator, hot=range(0)):
    """`hot` is where the format keeps its structure."""
    data = bytearray(data)
    for _ in range(generator.choice([1, 1, 2, 8])):
        at = generator.choice(hot if hot and generator.random() < 0.8 else range(len(data) + 1))
        new = bytes([generator.choice([0, 1, 0x7F, 0x80, 0xFF, generator.randrange(256)])])
        length, new = generator.choice(
            [(1, new)] * 8 + [(2, new * 2), (len(data), b""), (1, b""), (0, new * 300)]
        )
        data[at : at + length] = new
    return bytes(data)


def boot_disk(image):
    """Three sectors load at $2000, and go round at $2006."""
    data = bytes.fromhex("00 03 0020 0620 4C0620") + image
    return atr_image(128, [data[at : at + 128] for at in range(0, 1024, 128)])


def run(*targets, **options):
    """Gives whether it ran. Anything but the kit's own error is a fault."""
    try:
        reporting.run(build(targets, options), 2, None)
    except kit.KitError as error:
        assert str(error).strip()  # noqa: PT017
        return False
    return True


@pytest.fixture
def project(save):
    save("main.asm", SOURCE)
    save("main.lbl", "al 1900 .start\n")
    save("base.ssd", ssd.write(ssd.Disc([SavedFile("OLD", b"old", 0x3000, 0x3000)])))
    save("folder/empty", "")
    for name in "loop", "loop.ssd", "loop.png":
        Path(name).symlink_to(name)
    save("kit.toml", SETTINGS)


@pytest.mark.parametrize(
    ("sample", "name", "convert", "hot"),
    [
        ("elite-overlays", "a.ssd", bytes, [*range(0x40), *range(0x100, 0x140)]),
        ("elite-split", "a.dsd", dsd.from_single_side, [*range(0x20), *range(0x100, 0x120)]),
        ("atari-dli", "a.xex", bytes, range(8)),
        ("atari-dli", "a.atr", boot_disk, range(24)),
        ("x16-parallax", "a.prg", bytes, range(16)),
        ("gb-framebuffer", "a.gb", bytes, range(0x143, 0x150)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_image_runs_or_is_refused(save, sample, name, convert, hot):
    image, generator = convert(build([sample], {}).image()), random.Random(1)
    outcomes = {run(save(name, damaged(image, generator, hot))) for _ in rounds(25)}
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("name", "hot"), [("base.ssd", range(0x100, 0x118)), ("main.lbl", ()), ("basic.txt", ())]
)
def test_a_damaged_part_of_a_project_runs_or_is_refused(project, save, name, hot):
    save("main.asm", SOURCE + 'PUTBASIC "basic.txt", "B"')
    save("basic.txt", BASIC)
    whole, generator, outcomes = Path(name).read_bytes(), random.Random(1), set()
    for _ in rounds(25):
        save(name, damaged(whole, generator, hot))
        outcomes.add(run())
    assert outcomes == {True, False}


def test_damaged_roms_are_fitted_or_refused():
    mos = b"\x8d\x01\xfe".ljust(0x3FEE, b"\0") + b"\x6c\x0e\x02".ljust(0x12, b"\0")
    dfs = (bytes([0] * 6 + [0xC2, 8]) + b"\0(C)\x8d\x81\xfe").ljust(0x4000, b"\0")
    generator, fitted = random.Random(1), []
    for _ in rounds(200):
        images = {Path("mos"): mos, Path("dfs"): dfs}
        path = generator.choice(list(images))
        images[path] = damaged(images[path], generator, range(16))
        with suppress(kit.KitError):
            fitted.append(len(rom_set.identify(images, "bbc").mos))
    assert set(fitted) == {0x4000}


def obey(*arguments):
    with suppress(kit.KitError, click.ClickException, SystemExit):
        cli.command.main(arguments, standalone_mode=False)
        return True
    return False


def test_a_damaged_kit_toml_builds_or_is_refused(project, save):
    generator, outcomes = random.Random(1), set()
    keys = [line.partition(" ")[0] for line in SETTINGS.splitlines()] + ["rom", "link-config"]
    for _ in rounds(200):
        lines = SETTINGS.splitlines()
        key = generator.choice(keys)
        lines[keys.index(key) % len(lines)] = f"{key} = {generator.choice(TOML_VALUES)}"
        text = "\n".join(lines).encode(errors="surrogateescape")
        save(
            "kit.toml", text if generator.random() < 0.8 else damaged(SETTINGS.encode(), generator)
        )
        outcomes.add(obey("build"))
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", ["new", "build", "run", "cycles"])
def test_any_value_of_any_option_is_taken_or_refused(project, name):
    generator, outcomes = random.Random(1), set()
    options = [
        each
        for each in cli.command.get_command(None, name).params
        if isinstance(each, click.Option)
    ]
    for _ in rounds(100):
        line = [name, generator.choice([".", ".", "main.asm", generator.choice(TEXTS)])]
        line += [generator.choice(["start", generator.choice(TEXTS)])] * (name == "cycles")
        for option in generator.choices(options, k=generator.randrange(3)):
            line += [option.opts[0], *[generator.choice(TEXTS)] * (not option.is_flag)]
        outcomes.add(obey(*line))
    assert outcomes == {True, False}


@pytest.mark.parametrize("value", ["9" * 5000, "0x" + "f" * 5000, "[" * 2000], ids=len)
def test_a_setting_past_pythons_own_limits(save, value):
    save("kit.toml", f"frames = {value}")
    with pytest.raises(kit.UsageError, match=r"kit\.toml:1:1: error: .*(digits|whole number)"):
        kit.assemble()


def test_a_crash_on_a_slow_fetch_keeps_its_line(boot_gb):
    boot_gb("nop\ndb $DD")
    with pytest.raises(kit.RunError, match=r"main\.asm:6:1: error: an illegal opcode"):
        reporting.run(build(["main.asm"], {"machine": "gb"}), 1, None)


def test_a_damaged_base_disc_is_named(project, save):
    save("base.ssd", b"abc")
    with pytest.raises(kit.KitError, match=r"^base\.ssd: 3 bytes are too few"):
        kit.assemble()
