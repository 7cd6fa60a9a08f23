"""The cartridge and its side files. For where sections go, see cases/rgbds/linking."""

from pathlib import Path

import pytest

import kit

HEADER = 'SECTION "header", ROM0[$100] | Entry: nop | jp Entry | ds $150 - @, 0'


@pytest.fixture
def files(save):
    """A spaced bar is a line break."""
    return lambda *texts: [
        save(f"{index}.asm", text.replace(" | ", "\n")) for index, text in enumerate(texts)
    ]


@pytest.fixture
def link(files):
    return lambda *texts: kit.assemble(*files(*texts), machine="gb")


@pytest.fixture
def build(files, command):
    def build(*texts):
        outputs = "-o", "out.gb", "--symbols", "out.sym", "--listing", "out.lst"
        return command("build", *files(*texts), "--machine", "gb", "-I", "inc", *outputs)

    return build


def test_exports_and_what_only_the_linker_knows(link):
    program = link(
        'SECTION "a", ROM0 | call Far | db BANK(Far), K, SIZEOF("b"), HIGH(STARTOF("b"))',
        'EXPORT DEF K EQU 9 | SECTION "b", ROMX, BANK[2] | nop | Far:: ret',
    )
    assert program.binary[:7] == bytes.fromhex("CD0140 02 09 02 40")
    assert program.binary[0x8000:] == bytes.fromhex("00 C9")


def test_a_load_block_is_stored_in_rom_and_addressed_in_ram(link):
    program = link('SECTION "a", ROM0 | nop | LOAD "b", HRAM | Run: jp Run | ENDL | dw @')
    assert program.binary == bytes.fromhex("00 C380FF 0400")


# More source; the size in KiB; the type, the ROM's size and the RAM's; rgbfix's two checksums.
CARTRIDGES = [
    ("", 32, "000000", "E7 D6 F1"),
    ('SECTION "x", ROMX, BANK[2] | db 1', 64, "190100", "CD D6 F2"),
    ('SECTION "s", SRAM, BANK[1] | ds 1', 32, "1B0003", "C9 D6 F1"),
    ('SECTION "v", VRAM[$9C00] | ds 1024 | MapEnd:', 32, "000000", "E7 D6 F1"),
]


@pytest.mark.parametrize(("source", "size", "fields", "checksums"), CARTRIDGES)
def test_the_header(build, source, size, fields, checksums):
    assert build(f"{HEADER} | {source}").returncode == 0
    rom = Path("out.gb").read_bytes()
    assert len(rom) == size * 1024
    assert rom[0x100:0x108] == bytes.fromhex("00C30001 CEED6666")
    assert rom[0x147:0x14A] + rom[0x14D:0x150] == bytes.fromhex(fields + checksums)
    assert (rom[0x3FFF], rom[-1]) == (0x00, 0xFF)


def test_the_header_keeps_what_the_source_gives(build):
    build('SECTION "h", ROM0[$100] | jr @ | ds $134 - @ | db "GAME" | ds $147 - @ | db 1')
    rom = Path("out.gb").read_bytes()
    assert (rom[0x134:0x139], rom[0x147]) == (b"GAME\0", 1)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('SECTION "a", ROM0 | nop', "no code at $0100"),
        ('SECTION "a", ROM0[$100] | jp 0 | ld a, 1', "in the cartridge's header"),
    ],
)
def test_a_cartridge_that_could_not_start_is_refused(build, source, message):
    result = build(source)
    assert result.returncode
    assert message in result.stderr


def test_the_sym_file_has_every_files_labels(build, save):
    save("inc/ram.inc", 'SECTION "w", WRAM0\nwCount: db')
    build(
        f'{HEADER} | Loop: nop | .on: | : | INCLUDE "ram.inc"',
        'DEF K EQU 1 | SECTION "x", ROMX, BANK[$1A] | Loop: ret',
    )
    expected = "00:0100 Entry", "00:0150 Loop", "00:0151 Loop.on", "1a:4000 Loop", "00:c000 wCount"
    assert tuple(Path("out.sym").read_text().splitlines()) == expected


def test_the_sym_file_of_no_labels_is_empty(build):
    build('SECTION "a", ROM0[$100] | jr @')
    assert Path("out.sym").read_text() == ""


def test_the_listing_has_clocks_and_m_cycles(build):
    build(f"{HEADER} | ld a, [$FF44] | jr nz, @ | bit 0, [hl] | ret c")
    rows = [" ".join(row.split()) for row in Path("out.lst").read_text().splitlines()]
    assert rows[-4:] == [
        "5 0150 FA 44 FF 16 4 ld a, [$FF44]",
        "6 0153 20 FE 8-12 2-3 jr nz, @",
        "7 0155 CB 46 12 3 bit 0, [hl]",
        "8 0157 D8 8-20 2-5 ret c",
    ]


def test_a_name_that_several_files_define_needs_its_file(save):
    def source(name, address, *lines):
        return save(name, "\n".join([f'SECTION "{name}", ROM0[{address}]', *lines]))

    program = kit.assemble(
        source("main.asm", 0, "First: nop"),
        source("src/menu/a.asm", 16, "Tick: nop", "First: nop", "Shared: nop"),
        source("src/game/a.asm", 32, "Tick: nop", "Shared:: nop"),
        machine="gb",
    )
    expected = {"First": 0, "main.asm:First": 0, "a.asm:First": 17, "Shared": 33}
    expected |= {"menu/a.asm:Tick": 16, "src/game/a.asm:Tick": 32, "game/a.asm:Shared": 33}
    assert {name: program.address_of(name) for name in expected} == expected
    for name in "Tick", "a.asm:Tick":
        with pytest.raises(kit.KitError, match=r"of: src/menu/a.asm:Tick, src/game/a.asm:Tick"):
            program.address_of(name)
    assert not program.has_symbol("nu/a.asm:Tick")
    assert program.namesakes_hint("First").endswith("are src/menu/a.asm:First")
