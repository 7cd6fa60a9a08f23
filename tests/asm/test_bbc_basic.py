"""PUTBASIC. The expected bytes are BeebAsm 1.11's."""

import shutil
import subprocess
from pathlib import Path

import pytest

import kit
from beamkit_asm.formats import bbc_basic, ssd

PROGRAM = (
    b'10 P."TO";TIME:PAGE=&1900AND X\r\n\nIF A` THEN 10 ELSE *RUN TO\n'
    b" 300ON X GOTO 10,40000\rENDING=FNTO:REM TO\n"
)


def test_a_program_has_beebasms_bytes(save, assemble):
    save("menu.bas", PROGRAM)
    (file,) = ssd.read(ssd.write(ssd.Disc(assemble('PUTBASIC "menu.bas", "M"').files))).files
    assert (file.name, file.load, file.execute) == ("M", 0x31900, 0x38023)
    assert file.data.hex() == (
        "0d000a1920f122544f223b913ad03d2631393030414e4420580d000c19e7204160208c208d544a40"
        "208b202a52554e20544f0d012c14ee205820e5208d544a402c34303030300d012d13454e44494e47"
        "3da4544f3af420544f0dff"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("20 CLS\n10 CLS", "menu.bas:2: line 10 comes after line 20"),
        ("32768 CLS", "menu.bas:1: a line's number is at most 32767"),
        ("9" * 5000, "menu.bas:1: a line's number is at most 32767"),
        ("REM" + "x" * 251, "menu.bas:1: a line holds 251 bytes, not 252"),
        ("CLS\nIF A E.B", "menu.bas:2: BeebAsm loses ENDPROC here"),
    ],
    ids=["order", "number", "huge", "length", "abbreviation"],
)
def test_faults_name_the_line_of_basic(save, assemble, text, message):
    save("menu.bas", text)
    with pytest.raises(kit.AssemblyError, match=message):
        assemble('PUTBASIC "menu.bas"')


def test_there_is_a_keyword_for_each_of_basics_tokens():
    not_keywords = {0x8D, 0xCE, *range(0xCF, 0xD4)}  # a line number, unused, and assignments
    assert sorted(bbc_basic.TOKENS.values()) == sorted({*range(0x80, 0x100)} - not_keywords)


WHOLE = list(bbc_basic.TOKENS)
ABBREVIATED = sorted({name[:end] + "." for name in WHOLE for end in range(1, len(name) + 1)})
# Each shows how a keyword changes the reading of what follows, or depends on what came before.
SETTINGS = "{}", "{} 10", "{} TIME", "{} *RUN", "A={} TIME", "GOTO {} 10", "{}:TO"


@pytest.mark.skipif(not shutil.which("beebasm"), reason="beebasm is not on the PATH")
@pytest.mark.parametrize("setting", [*SETTINGS, "{}TO"])
def test_every_keyword_and_abbreviation_against_beebasm(save, assemble, setting):
    words = WHOLE + ABBREVIATED if setting in SETTINGS else WHOLE
    save("all.bas", "".join(setting.format(word) + "\n" for word in words))
    (ours,) = assemble('PUTBASIC "all.bas", "ALL"\n').files
    subprocess.run(["beebasm", "-i", "main.asm", "-do", "native.ssd"], check=True)
    (native,) = ssd.read(Path("native.ssd").read_bytes()).files
    assert ours.data.split(b"\r") == native.data.split(b"\r")


def test_beebasms_own_cases(program, monkeypatch):
    folder = program("beebasm/test/3-directives/putbasic")
    monkeypatch.chdir(folder)
    for gold in folder.glob("*.gold.ssd"):
        files = kit.assemble(gold.name.replace(".gold.ssd", ".6502")).files
        assert ssd.write(ssd.Disc(files)) == gold.read_bytes(), gold.name
