"""ld65's flags, its stock configurations, libraries and object files."""

import random
import time
from pathlib import Path

import pytest

import kit
from beamkit_asm.core.job import Target
from beamkit_asm.dialects import DIALECTS
from beamkit_asm.dialects.ca65.stock_configs import STOCK_CONFIGS
from beamkit_asm.dialects.ca65.systems import SYSTEMS
from beamkit_asm.files import Files
from beamkit_asm.workspace import Workspace
from tests.asm.native import has_later_ca65, run

STUB = "0108 0b08 2003 9e 32303631 00 0000"
PROGRAM = """
.export start
.importzp ptr1
.bss
buffer: .res 9
.rodata
text: .byte "Hi"
.data
.word text, buffer
.code
start: lda (ptr1),y
.segment "ONCE"
"""
USER = ".import first\n.byte 1\n.word first"
MEMBERS = {
    "second.s": ".export second\nsecond: .byte 2",
    "unused.s": ".export unused\n.import missing\nunused: .word missing",
    "first.s": ".export first\n.import second\nfirst: .word second\n.res 2\n.byte >(second + 1)",
}
LINKED = bytes.fromhex("01 0410 02 0310 0000 10")


@pytest.fixture
def without_cc65(monkeypatch, tmp_path):
    monkeypatch.setenv("CC65_HOME", str(tmp_path / "nowhere"))


@pytest.mark.usefixtures("without_cc65")
@pytest.mark.parametrize(
    ("config", "flags", "expected"),
    [
        (None, "-t cx16 --lib cx16.lib", f"{STUB} 60"),
        ("c64-asm.cfg", "--lib c64.lib", "0108 60"),
        ("cx16-asm.cfg", "-u __EXEHDR__", f"{STUB} 60"),
        ("c64-asm.cfg", "-S 0xC000", "00c0 60"),
        ("atari-asm.cfg", "--lib atari.lib", "ffff 002e 002e 60 e002 e102 002e"),
        ("atari-asm-xex.cfg", "-S $600", "ffff 0006 0006 60 e002 e102 0006"),
        (None, "-t none", "60"),
    ],
)
def test_a_stock_configuration_needs_no_cc65(assemble, config, flags, expected):
    source = ".export start\nstart: rts"
    program = assemble(source, machine="6502", link_config=config, ld65=flags)
    assert program.linked == bytes.fromhex(expected)


@pytest.mark.parametrize("config", STOCK_CONFIGS)
def test_a_stock_layout_is_that_of_cc65(save, monkeypatch, config):
    system = config.removesuffix(".cfg").partition("-")[0]
    if has_later_ca65() or system == "bbc":
        pytest.skip("this compares with the libraries of cc65 2.19, which has none for the BBC")
    source = save("main.s", PROGRAM)
    flags = f"--lib {system}.lib" + " -u __EXEHDR__" * config.startswith(("apple", "c"))
    run("ca65", "-t", system, source)
    run("ld65", "-C", config, "-o", "out.bin", "main.o", *flags.split())
    options = {"machine": "65c02", "link_config": config, "ca65": f"-t {system}", "ld65": flags}
    installed = kit.assemble(source, **options)
    monkeypatch.setenv("CC65_HOME", "nowhere")
    built_in = kit.assemble(save("copy.s", PROGRAM), **options)
    assert installed.linked == built_in.linked == Path("out.bin").read_bytes()
    assert {file.name.replace("%O", "out.bin"): file.data for file in built_in.linked_apart} == {
        path.name: path.read_bytes() for path in Path().glob("out.bin.*")
    }


def test_each_system_has_the_characters_and_symbols_of_ca65s(save):
    later = [] if has_later_ca65() else "agat atari7800 c65 kim1 mega65 rp6502 sym1 plus4".split()
    symbols = sorted({name for system in SYSTEMS.values() for name in system.symbols})
    lines = [f".byte .defined({name})" for name in symbols]
    codes = bytes(code for code in range(1, 255) if code not in b'\n\r"')
    source = save("main.s", b'.byte "' + codes + b'"\n' + "\n".join(lines).encode())
    for name in sorted(SYSTEMS.keys() - set(later)):
        flags = f"-t {name} --cpu 6502"
        run("ca65", *flags.split(), source)
        run("ld65", "-t", "none", "-o", "out.bin", "main.o")
        program = kit.assemble(source, machine="6502", ca65=flags)
        assert program.binary == Path("out.bin").read_bytes(), name


def test_empty_flags_bring_the_defaults_of_ca65(assemble):
    assert assemble('.byte "a"', machine="x16", ca65="", ld65="-t none").linked == b"a"
    with pytest.raises(kit.AssemblyError, match=r'stz needs \.setcpu "65SC02"'):
        assemble("stz 2", machine="x16", ca65="")


def test_source_may_set_the_symbol_that_its_machine_would(assemble):
    assert assemble("__CX16__ = 2\n.byte __CX16__", machine="x16").linked[-1] == 2


def test_the_time_is_that_of_each_build(assemble, monkeypatch):
    for seconds in 0x12345678, 0x12345679:
        monkeypatch.setattr(time, "time", lambda seconds=seconds: seconds)
        assert assemble(".dword .time", machine="6502").binary == seconds.to_bytes(4, "little")


@pytest.mark.usefixtures("without_cc65")
@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ('.include "cx16.inc"', {}, "'cx16.inc', which comes with cc65"),
        ("nop", {"ld65": "-t vic20"}, "'vic20.cfg', which may come with cc65"),
        (".import _puts\njsr _puts", {"ld65": "--lib c64.lib"}, "of c64.lib, only the headers"),
        ("nop", {"ld65": "--lib sound.lib"}, "names 'sound.lib', and there is no such file"),
        ("nop", {"ld65": "-S high"}, "-S needs a number"),
        ("nop", {"ld65": "-u absent"}, "'absent' is imported, but no file exports it"),
        ("nop", {"ca65": "-t cx61"}, "does not know the system 'cx61'; did you mean 'cx16'"),
        ("nop", {"ca65": "-t pce"}, "the processor 'HUC6280' is not supported"),
        ("nop", {"ca65": "--feature colons"}, "--feature does not know 'colons'"),
    ],
)
def test_what_is_missing_is_named(assemble, source, options, message):
    with pytest.raises(kit.KitError, match=message):
        assemble(source, machine="6502", **options)


def test_includes_come_from_an_installed_cc65(assemble, tmp_path, monkeypatch):
    (tmp_path / "home/asminc").mkdir(parents=True)
    (tmp_path / "home/asminc/cx16.inc").write_text("ANSWER = 42")
    monkeypatch.setenv("CC65_HOME", str(tmp_path / "home"))
    assert assemble('.include "cx16.inc"\n.byte ANSWER', machine="6502").binary == b"*"


def test_only_the_needed_sources_of_a_library_are_linked(save):
    members = [Path(save(name, text)) for name, text in MEMBERS.items()]
    paths, target = [Path(save("main.s", USER)), *members], Target(library=frozenset(members))
    result = Workspace().build(paths, DIALECTS["ca65"], Files(), target=target)
    assert result.require_program().binary == LINKED


@pytest.fixture
def library(save):
    for name, text in MEMBERS.items():
        run("ca65", save(name, text))
    run("ar65", "r", "sound.lib", *(name.replace(".s", ".o") for name in MEMBERS))
    save("main.s", USER)
    return Path("sound.lib")


@pytest.mark.usefixtures("library")
@pytest.mark.parametrize(
    ("others", "flags"),
    [([], "--lib sound.lib"), (["sound.lib"], ""), (["second.o", "first.o"], "")],
)
def test_files_that_cc65_has_built_are_linked(others, flags):
    program = kit.assemble("main.s", *others, machine="6502", ld65=flags)
    assert program.linked == LINKED
    assert program.labels == {"second": 0x1003, "first": 0x1004}


@pytest.mark.usefixtures("library")
def test_an_earlier_library_gives_all_that_it_can(save):
    run("ca65", save("other.s", ".export second\nsecond: .byte 9"))
    run("ar65", "r", "other.lib", "other.o")
    assert kit.assemble("main.s", "sound.lib", "other.lib", machine="6502").binary == LINKED


def test_a_damaged_library_is_an_error(library):
    sound, chance, refused = library.read_bytes(), random.Random(1), 0
    for _ in range(200):
        damaged = bytearray(sound)
        for _ in range(3):
            damaged[chance.randrange(len(sound))] = chance.randrange(256)
        library.write_bytes(damaged)
        try:
            kit.assemble("main.s", library, machine="6502")
        except kit.KitError:
            refused += 1
    assert refused > 50
