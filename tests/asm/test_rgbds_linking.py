"""Sections, the cartridge and its side files. Addresses are those that rgblink 1.0 chooses."""

from pathlib import Path

import pytest

import kit

HEADER = 'SECTION "header", ROM0[$100] | Entry: nop | jp Entry | ds $150 - @, 0'

# Each file's source, with a spaced bar for a line break; and each label's bank and address.
PLACEMENTS = {
    "every type": (
        [
            " | ".join(
                f'SECTION "{kind}", {kind} | In{kind}: ds 1'
                for kind in "ROM0 ROMX VRAM SRAM WRAM0 WRAMX OAM HRAM".split()
            )
        ],
        "InROM0=0:0000 InROMX=1:4000 InVRAM=0:8000 InSRAM=0:A000"
        " InWRAM0=0:C000 InWRAMX=1:D000 InOAM=0:FE00 InHRAM=0:FF80",
    ),
    "fixed first, then the largest": (
        [
            'SECTION "s", ROM0 | Small: ds 2 | SECTION "l", ROM0 | Large: ds 5',
            'SECTION "f", ROM0[3] | Fixed: ds 1',
        ],
        "Small=0:0000 Fixed=0:0003 Large=0:0004",
    ),
    "a full bank spills into the next": (
        [
            'SECTION "a", ROMX | One: ds $3000 | SECTION "b", ROMX | Two: ds $2000',
            'SECTION "c", ROMX[$5000], BANK[7] | Far: ds 1',
        ],
        "One=1:4000 Two=2:4000 Far=7:5000",
    ),
    "aligned": (
        [
            'SECTION "a", WRAM0[$C000] | ds 4 | SECTION "b", WRAM0, ALIGN[8, 2] | Page: ds 1',
            'SECTION "c", WRAM0, ALIGN[4] | Row: ds 1 | ds ALIGN[2] | Word: ds 1',
        ],
        "Page=0:C102 Row=0:C010 Word=0:C014",
    ),
    "union sections overlay": (
        [
            'SECTION UNION "u", HRAM | One: ds 3 | SECTION "n", HRAM | Next: ds 1',
            'SECTION UNION "u", HRAM | Two: ds 9',
        ],
        "One=0:FF80 Two=0:FF80 Next=0:FF89",
    ),
    "a union block": (
        ['SECTION "w", WRAM0 | UNION | One: ds 5 | NEXTU | Two: dw | ENDU | After: db'],
        "One=0:C000 Two=0:C000 After=0:C005",
    ),
    "fragments join": (
        [
            'SECTION FRAGMENT "f", ROMX | One: ds 3',
            'SECTION FRAGMENT "f", ROMX, BANK[3] | Two: ds 1',
        ],
        "One=3:4000 Two=3:4003",
    ),
    "the section stack": (
        ['SECTION "a", ROM0 | nop | PUSHS "w", WRAM0 | Byte: db | POPS | Back: nop'],
        "Byte=0:C000 Back=0:0001",
    ),
}

MISTAKES = [
    (['SECTION "a", ROMX | ds $4002'], "2 bytes past the end of ROMX"),
    (['SECTION "a", ROM0[0] | ds 4 | SECTION "b", ROM0[2] | nop'], "overlaps 'a' of 0.asm:1"),
    (['SECTION "a", HRAM | ds 99 | SECTION "b", HRAM | ds 98'], "what is left of HRAM"),
    (['SECTION "a", ROM0', 'SECTION "a", ROM0'], "already defined, at 0.asm:1"),
    (['SECTION "a", ROMX[$100]'], "from $4000 to $7FFF"),
    (['SECTION "a", ROM0, BANK[1]'], "ROM0 has no banks"),
    (['SECTION "a", ROM | nop'], "no section type ROM"),
    (['SECTION "a", WRAM0 | db 1'], "cannot hold code or data"),
    (['SECTION "a", WRAM0 | UNION | db'], "no ENDU"),
    (["nop | nop"], "need a SECTION"),
    (['SECTION "a", ROM0 | Own: nop', 'SECTION "b", ROM0 | jp Own'], "is not exported"),
    (['SECTION "a", ROM0 | Both:: nop', 'SECTION "b", ROM0 | Both::'], "also exported from 0.asm"),
]


@pytest.fixture
def files(save):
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


@pytest.mark.parametrize(("sources", "expected"), PLACEMENTS.values(), ids=PLACEMENTS)
def test_placement(link, sources, expected):
    program = link(*sources)
    found = {f"{name}={program.banks[name]}:{at:04X}" for name, at in program.labels.items()}
    assert found == set(expected.split())


@pytest.mark.parametrize(("sources", "message"), MISTAKES)
def test_mistakes(link, sources, message):
    with pytest.raises(kit.AssemblyError) as raised:
        link(*sources)
    (fault,) = raised.value.diagnostics
    assert message in fault.message
    assert fault.origin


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
