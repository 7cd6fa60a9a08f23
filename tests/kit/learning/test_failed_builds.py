"""What `kit init` says when a build, or a part of it, goes wrong."""

from pathlib import Path

import pytest

from tests.kit.learning.projects import HEADER, LOADER, comments, files, init


@pytest.mark.parametrize("options", [[], ["--output", "game.ssd"]])
def test_a_loader_is_not_taken_for_a_program_that_failed(save, command, options):
    save("loader.asm", LOADER)
    save("bad.asm", "LDA nowhere")
    calls = ["-i loader.asm", "-i loader.asm -di no.ssd -do game.ssd", "-i bad.asm"]
    save("make.sh", "".join(f"beebasm {each}\n" for each in calls) + "true")
    result = command("init", *options)
    assert result.returncode == 1
    for text in f"`beebasm {calls[1]}` failed", "read no.ssd", "| bad.asm:1", "was not written":
        assert text in result.stderr
    assert not Path("kit.toml").exists()


@pytest.mark.parametrize(
    ("line", "doubt"),
    [("beebasm -i missing.asm; true", "1 assembler call failed"), ("patcher", "may be unfinished")],
)
def test_an_image_from_a_build_that_went_wrong_is_no_success(save, command, line, doubt):
    save("loader.asm", LOADER)
    result = command("init", "--", f"beebasm -i loader.asm -do game.ssd -boot LOADER; {line}")
    assert (result.returncode, "Built" in result.stdout) == (1, False)
    assert doubt in result.stderr
    assert doubt in comments()


def test_a_missing_tool_is_named_even_if_the_script_goes_on(save):
    save("loader.asm", LOADER)
    init("packer art.txt; beebasm -i loader.asm -do game.ssd")
    assert "could not find packer" in comments()


def test_a_missing_tool_is_named_when_the_build_fails_long_after(command):
    result = command("init", "--", "tools/env/python map.py; seq 50; false")
    assert "It could not find tools/env/python" in result.stderr


@pytest.mark.parametrize(
    ("status", "line", "fault"),
    [
        (0, "gfx -o art.bin", "did not make art.bin"),
        (0, "sh -c 'gfx -o $(echo art).bin'", "did not make art.bin"),
        (1, "gfx", "failed"),
    ],
)
def test_the_command_behind_an_error_comes_first(save, tools, command, status, line, fault):
    (tools / "gfx").write_text(f"#!/bin/sh\necho Usage: gfx; exit {status}")
    (tools / "gfx").chmod(0o755)
    save("main.asm", "PORT EQU $FF80\n" + HEADER + 'Start: ld [PORT], a\nINCBIN "art.bin"')
    result = command("init", "--", f"{line}; rgbasm -o m.o main.asm; rgblink -o game.gb m.o")
    _, cause, printed, error, *_, ending = result.stderr.splitlines()
    assert cause.startswith("error: `gfx")
    assert cause.endswith(fault)
    assert printed == "  | Usage: gfx"
    assert "cannot read 'art.bin'" in error
    assert "kit.toml is written, but the project does not build yet" in ending
    assert (result.returncode, result.stdout, "warning" in result.stderr) == (1, "", False)


def test_a_command_that_fails_is_named_even_if_the_program_builds(save):
    save("loader.asm", LOADER)
    init("[ -e a ]; chcp 1250; cp a b; beebasm -i loader.asm -do game.ssd")
    assert "went on after `cp a b` failed." in comments()
    assert "could not find" not in comments()


def test_an_empty_submodule_is_named_when_the_build_fails(save, command):
    save(".gitmodules", b'[submodule "a"]\r\n\tpath = lib\r\n[submodule "b"]\r\n\tpath = art\r\n')
    save("art/a.txt", "a")
    Path("lib").mkdir()
    save("game.asm", b" org $2000\n jsr library")
    for line in "mads game.asm", "false":
        hint = command("init", "--force", "--", line).stderr.splitlines()[-2]
        assert "submodule lib is empty" in hint
        assert "git submodule update --init" in hint


def test_a_build_that_fails_writes_nothing(save, command):
    save("Makefile", "all:\n\trm Makefile\n\tno-such-tool")
    result = command("init")
    assert result.returncode == 1
    assert "kit.toml was not written" in result.stderr
    assert "no-such-tool: command not found" in result.stderr
    assert files() == {"Makefile"}


def test_an_error_in_the_source_is_shown_and_the_settings_are_kept(save, command):
    save("game.asm", b" org $2000\n lda nowhere")
    result = command("init", "--", "mads", "game.asm")
    assert result.returncode == 1
    assert "game.asm:2" in result.stderr
    assert files() == {"game.asm", "kit.toml"}
    again = command("init", "--", "mads", "game.asm")
    assert (again.returncode, "--force" in again.stderr) == (2, True)
