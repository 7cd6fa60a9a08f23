"""Which of several files of one name is read. Each order is that of cc65 2.19 or MADS 2.1.8."""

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
