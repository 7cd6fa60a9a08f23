"""`kit init` reads a batch file as Windows would."""

from pathlib import Path

import pytest

import kit
from kit.learning import batch_files
from tests.kit.learning.projects import GAME, init


def test_a_batch_file(save):
    save("src/game.asm", GAME)
    save("a.txt", "a")
    batch = """@echo off
        REM Builds the game
        set NAME=game
        copy /b a.txt+a.txt art.bin
        ..\\..\\Bin\\BeebAsm.exe -i src\\%NAME%.asm -do %NAME%.ssd -boot GAME -D LIVES=3 -v > nul
        if %ERRORLEVEL% neq 0 (
            exit /b 1
        )
        pause
    """
    save("make.bat", batch.replace("\n", "\r\n").encode())
    assert init()["sources"] == ["src/game.asm"]
    assert b"\xa9\x03\x60aa" in Path("game.ssd").read_bytes()


@pytest.mark.parametrize(
    ("batch", "script"),
    [
        ("mads a.asm >nul 2>&1", "mads a.asm > /dev/null 2>&1"),
        ("@chcp 1250 >nul\nchcp.com 437 & mode con cols=80\ntitle-maker a", "\n\ntitle-maker a"),
        ("md out 2>nul", "mkdir -p out 2> /dev/null"),
        ("mads a.asm & mads b.asm & pause", "mads a.asm\nmads b.asm"),
        ("echo Building && mads a.asm && copy a.obx a.xex", "mads a.asm && cp a.obx a.xex"),
        ("goto Pack\nmads a.asm\n:pack\nmads b.asm\ngoto :eof\nmads c.asm", "mads b.asm"),
        ("if errorlevel 1 (\nexit\n) else (\nmads a.asm\n)", "mads a.asm"),
        ("mads %CD%\\a.asm\x1a", "mads ./a.asm"),
        ('if "%1"=="" (\nmads a.asm\n) else (\nmads b.asm\n)', "mads a.asm"),
        ("if defined A (\nif a==a (\nexit\n)\nexit\n) else (\nmads b.asm\n)", "mads b.asm"),
        ("if /i not [A]==[a] exit\nif not A==a goto b\nexit\n:b\nmads b.asm", "mads b.asm"),
        ("if not exist out md out", "if [ ! -e out ]; then mkdir -p out; fi"),
    ],
)
def test_a_batch_file_means_what_it_does_on_windows(save, batch, script):
    save("build.bat", batch.encode())
    assert batch_files.as_shell(Path("build.bat"), []) == f"cd .\n{script}"


def test_a_batch_file_takes_its_argument_apart(save):
    save("go.bat", 'mads "%~1" -o:%~dpn1.xex -l:%~n1.lst')
    script = batch_files.as_shell(Path("go.bat"), ["src/a.asm"])
    assert script == "cd .\nmads src/a.asm -o:src/a.xex -l:a.lst"


def test_a_batch_file_in_utf_16_is_refused_by_name(save):
    save("build.bat", "mads a.asm".encode("utf-16"))
    with pytest.raises(kit.KitError, match=r"build\.bat is binary or UTF-16"):
        init()
