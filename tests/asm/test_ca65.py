"""What a ca65 build gives besides its bytes, for which see cases/ca65."""

from pathlib import Path

import pytest

import kit

STUB = "0108 0b08 2003 9e 32303631 00 0000"


def test_every_error_is_reported_with_its_place_and_chain(assemble):
    with pytest.raises(kit.AssemblyError) as caught:
        assemble(".macro m v\n  lda #v\n.endmacro\nldq 1\nm 256", machine="65c02")
    places = [each.origin for each in caught.value.diagnostics]
    assert [(each.line, each.column) for each in places] == [(4, 0), (2, 7)]
    assert [link.site.line for link in places[1].chain()] == [5]


def test_x16_source_gets_a_stub_and_petscii(assemble):
    source = b'\xef\xbb\xbf.proc main ; \xa3\r\n@text: .byte "aA"\r\ninner: rts\r\n.endproc'
    program = assemble(source, machine="x16")
    assert program.linked == bytes.fromhex(f"{STUB} 41c1 60")
    assert program.blocks == [(0x0801, program.linked[2:])]
    assert program.labels == {"main": 0x080D, "main.@text": 0x080D, "main.inner": 0x080F}


@pytest.mark.parametrize(
    ("first", "second", "files"),
    [
        ("%O", '"%O.chr"', {"out.bin": b"\1", "out.bin.chr": b"\2"}),
        ('"rom"', '"rom"', {"out.bin": b"\1\2", "rom": b"\1\2"}),
        ('"out.bin"', '""', {"out.bin": b"\1"}),
        ('"a.bin"', '"b.bin"', {"a.bin": b"\1", "b.bin": b"\2"}),
    ],
)
def test_an_area_may_have_a_file_of_its_own(save, command, first, second, files):
    areas = f"A: start = 0, size = 9, file = {first}; B: start = 9, size = 9, file = {second};"
    save("a.cfg", f"MEMORY {{ {areas} }} SEGMENTS {{ CODE: load = A; DATA: load = B; }}")
    source = save("a.s", ".byte 1\n.data\n.byte 2")
    command("build", source, "--machine", "6502", "--link-config", "a.cfg", "-o", "out.bin")
    made = {path.name: path.read_bytes() for path in Path().iterdir()}
    del made["a.s"], made["a.cfg"]
    assert made == files
