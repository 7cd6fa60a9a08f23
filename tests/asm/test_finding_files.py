"""Which of several files of one name is read. Each order is that of cc65 2.19 or MADS 2.1.8."""

from pathlib import Path

import pytest

import kit

# src/main includes lib/outer, which includes deep/inner and calls a macro from macros/.
CA65 = {
    "src/main.s": '.include "../macros/m.s"\n.include "../lib/outer.s"',
    "lib/outer.s": '.include "deep/inner.s"',
    "lib/deep/inner.s": "m",
}
MADS = {
    "src/main.s": " opt h-\n org 0\n icl '../macros/m.s'\n icl '../lib/outer.s'",
    "lib/outer.s": " icl 'deep/inner.s'",
    "lib/deep/inner.s": " m",
}
FOLDERS = ".", "given", "src", "lib", "lib/deep", "macros"


@pytest.mark.parametrize(
    ("dialect", "statement", "contents", "order"),
    [
        ("ca65", '.include "pick"', '.byte "{}"', "lib/deep lib src given ."),
        ("ca65", '.incbin "pick"', "{}", ". lib/deep lib src given"),
        ("mads", "icl 'pick'", " dta c'{}'", "lib/deep src . given"),
        ("mads", "ins 'pick'", "{}", "lib/deep src . given"),
    ],
)
def test_the_order_of_folders(save, dialect, statement, contents, order):
    for name, text in (CA65 if dialect == "ca65" else MADS).items():
        save(name, text.encode())
    ending = ".endmacro" if dialect == "ca65" else ".endm"
    save("macros/m.s", f" .macro m\n {statement}\n {ending}".encode())
    picks = {each: save(f"{each}/pick", contents.format(each).encode()) for each in FOLDERS}
    options = {"machine": "6502", "dialect": dialect, "include": ["given"]}
    for folder in order.split():
        assert kit.assemble("src/main.s", **options).binary == folder.encode()
        picks[folder].unlink()
    with pytest.raises(kit.AssemblyError, match="cannot read 'pick'"):
        kit.assemble("src/main.s", **options)


def built(dialect, **options):
    machine = "sm83" if dialect == "rgbds" else "6502"
    return kit.assemble("main.s", machine=machine, dialect=dialect, **options).binary


@pytest.mark.parametrize(
    ("dialect", "source", "byte"),
    [
        ("beebasm", 'ORG &2000\nINCLUDE "LIB/CODE.asm"\nINCBIN "lib/../LIB/data.BIN"', "EQUB"),
        ("ca65", '.include "LIB/CODE.asm"\n.incbin "lib/../LIB/data.BIN"', ".byte"),
        ("mads", " opt h-\n org 0\n icl 'LIB\\CODE'\n ins '/LIB/data.BIN'", " dta"),
        ("rgbds", 'SECTION "a", ROM0\nINCLUDE "LIB/CODE.asm"\nINCBIN "LIB/data.BIN"', "db"),
    ],
)
def test_case_is_ignored_if_no_name_is_exact(save, dialect, source, byte):
    save("main.s", source.encode())
    save("Lib/Data.bin", b"\2")
    for value in 1, 3:
        save("Lib/Code.asm", f"{byte} {value}".encode())
        assert built(dialect)[:2] == bytes([value, 2])
    if Path("MAIN.S").exists():
        return  # This disk cannot hold two such files.
    save("lib/code.asm", f"{byte} 4".encode())
    with pytest.raises(kit.AssemblyError, match=r"could be Lib/Code\.asm or lib/code\.asm"):
        built(dialect)
    save("given/LIB/CODE.asm", f"{byte} 5".encode())
    assert built(dialect, include=["given"])[:2] == b"\5\2"


def test_a_rebuild_finds_a_new_file_in_another_case(save):
    save("main.s", b" opt h-\n org 0\n dta .fileexists('EXTRA')")
    assert built("mads") == b"\0"
    save("extra", b"")
    assert built("mads") == b"\1"
