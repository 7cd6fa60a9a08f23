"""Linker scripts and the native tools' flags. Expected values are what RGBDS 1.0.3 gives."""

from pathlib import Path

import pytest

import kit
from kit.errors import UsageError

# A spaced bar is a line break.
SOURCE = 'SECTION "a", ROMX | A1: ds 3, 1 | SECTION "b", ROMX | B1: ds 5, 2'
SCRIPTS = {
    'ROMX 2 | "a" | "b"': "2:4000 2:4003",
    'romx $2 ; why | org 0x4010 | "b" | ds 1_0 | "a"': "2:401F 2:4010",
    'ROMX 3 | "a" | ALIGN 4, 2 | "b"': "3:4000 3:4012",
    'ROMX 2 | "a" | ROMX 3 | ROMX 2 | "gone" OPTIONAL | "b"': "2:4000 2:4003",
    'ROMX 2 | ds 8 | FLOATING | "a"': "2:4000 1:4000",
    'ROMX FLOATING | ALIGN 4, 1 | "a" | "b"': "1:4001 1:4004",
    'ROMX 4 | INCLUDE "more.link" | "a"': "4:4005 4:4000",
}
FAULTS = {
    '"a"': "needs a section type",
    "ROMX": "needs a bank's number",
    "WRAMX 8": "from 1 to 7",
    'ROM0 | "a"': "is in ROMX, not ROM0",
    'ROMX 1 | "aa"': "no section 'aa'; did you mean 'a'?",
    'ROMX 1 | "a" | org $4001': "cannot go back",
    "ROMX FLOATING | org $4000": "not FLOATING",
    'ROMX 1 | org $7FFF | "a"': "2 bytes past the end",
    'ROMX 1 | "a" | ROMX 2 | "a"': "already in bank 1",
    'INCLUDE "layout.link"': "deep",
    "ROMX 1 2": "unexpected '2'",
}


@pytest.fixture
def link(save):
    def link(source, script=None, **options):
        save("more.link", '"b"')
        config = script and save("layout.link", script.replace(" | ", "\n"))
        path = save("main.asm", source.replace(" | ", "\n"))
        return kit.assemble(path, machine="gb", link_config=config, **options)

    return link


@pytest.mark.parametrize(("script", "expected"), SCRIPTS.items())
def test_a_script_places_sections(link, script, expected):
    program = link(SOURCE, script)
    places = [f"{program.banks[name]}:{program.labels[name]:04X}" for name in ("A1", "B1")]
    assert places == expected.split()


@pytest.mark.parametrize(("script", "message"), FAULTS.items())
def test_a_fault_in_a_script_has_its_line(link, script, message):
    with pytest.raises(kit.AssemblyError) as raised:
        link(SOURCE, script)
    fault = raised.value.diagnostics[0]
    assert message in fault.message
    assert str(fault.origin) == f"layout.link:{script.count('|') + 1}"


@pytest.mark.parametrize(
    ("source", "flags", "expected"),
    [
        ("dw 1.5 | ds 1", {"rgbasm": "-Wall -Q8 --pad-value=0x42"}, "8001 42"),
        ("dw SIZEOF(WRAM0)", {}, "0010"),
        ("dw SIZEOF(WRAM0)", {"rgblink": "-xd"}, "0020"),
        ('dw SIZEOF(WRAM0) | SECTION "w", WRAM0 | ds $1001', {}, "0020"),
        ('dw W | SECTION "w", WRAMX | W: db', {"rgblink": "-x -w"}, "00C0"),
        ('nop | SECTION "b", ROM0[2] | nop', {"rgblink": "-x -p 7"}, "00 07 00"),
        ('db E1 | SECTION "e", ROM0, ALIGN[3, 1] | E1:', {}, "00"),
        ("dl MUL(300.0, 300.0), TAN(-0.25), POW(9.0, 999.0)", {}, "FFFFFF7F 00000080 FFFFFF7F"),
        ("jr !!z, @ | ret ! nc | and ~$80", {}, "28FE D8 E67F"),
    ],
)
def test_flags_and_what_depends_on_them(link, source, flags, expected):
    program = link(f'SECTION "a", ROM0[0] | {source}', **flags)
    assert (program.binary, program.warnings) == (bytes.fromhex(expected), [])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"rgbasm": "-D X"}, "-D is not supported; use kit's own -D"),
        ({"rgbasm": "-Q 40"}, "from 1 to 31"),
        ({"rgblink": "--scramble romx=4"}, "--scramble is not supported"),
        ({"rgblink": "-p 256"}, "from 0 to 255"),
        ({"rgbfix": "-t"}, "-t needs a value"),
        ({"rgbfix": "-t 'A"}, "unclosed quote"),
        ({"rgbfix": "-m TPP1_1.0"}, "does not support the cartridge type"),
        ({"rgbfix": "game.gb"}, "is not a flag"),
    ],
)
def test_flags_that_are_refused(link, flags, message):
    with pytest.raises(UsageError, match=message):
        link(SOURCE, **flags)


def test_a_project_with_all_three_tools(save, command):
    save("first.inc", "DEF K EQU 7")
    save("one.asm", 'SECTION "h", ROM0\njp Far\nds $4D\ndb K')
    save("two.asm", 'SECTION "far", ROMX\nFar: db K')
    save("layout.link", 'ROM0\norg $100\n"h"\nROMX 2\n"far"')
    save(
        "kit.toml",
        """
        machine = "gb"
        sources = ["one.asm", "two.asm"]
        link-config = "layout.link"
        rgbasm = "-E -P first.inc"
        rgblink = "-p 0x11"
        rgbfix = "-v -p 0"
        """,
    )
    flags = "-cjsv -k 01 -l 0x33 -m mbc3+battery+ram -r 03 -n 2 -p 0x22 -t 'A GAME'"
    assert command("build", "--rgbfix", flags, "-o", "game.gbc").returncode == 0
    rom = Path("game.gbc").read_bytes()
    assert rom[0x134:0x151] == b"A GAME" + bytes(9) + bytes.fromhex("803031031301030133023b53cc07")
    assert (len(rom), rom[0], rom[0x8000:0x8002], rom[-1]) == (0x10000, 0x11, b"\7\x11", 0x22)


def test_an_empty_section_keeps_its_bank_in_the_cartridge(save, command):
    save("main.asm", 'SECTION "h", ROM0[$100]\njr @\nSECTION "e", ROMX, BANK[2]')
    command("build", "main.asm", "--machine", "gb")
    assert Path("main.gb").stat().st_size == 0x10000


def test_rgbfix_warns_of_what_it_overwrites(link):
    (warning,) = link('SECTION "h", ROM0[$104] | db 1, 2', rgbfix="-v").warnings
    assert "overwrite what this puts at $0104" in warning.message
