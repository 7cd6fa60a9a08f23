"""The kit among a project's own modules, odd names and other encodings."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from kit.watch.file_watcher import Watcher

SOURCE = b'PRINT "caf\xe9 \xce\xa9"\nORG &1900 : .start LDA #1 : RTS\n'


@pytest.mark.parametrize("own", ["asm.py", "asm/__init__.py", "emu.py", "emu/__init__.py"])
def test_a_projects_own_modules_are_not_taken_for_the_kits(save, own):
    save(own, "mine = 7")
    save("main.asm", SOURCE)
    name = Path(own).parts[0].removesuffix(".py")
    code = f"import {name} as own, kit; print(own.mine, kit.boot('main.asm').cpu.pc)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "7 6400\n"


@pytest.mark.parametrize("own", ["asm.py", "emu/__init__.py", "kit.py", "kit/__init__.py"])
def test_pytest_works_in_a_project_that_has_modules_with_our_folders_names(save, own):
    save(own, "mine = 7")
    name = Path(own).parts[0].removesuffix(".py")
    save(
        "test_own.py",
        f"""
        import sys, {name}
        def test_own():
            assert {name}.mine == 7
            assert "beamkit_asm" not in sys.modules
        """,
    )
    for start in ["-m", "pytest"], ["-I", "-m", "pytest"]:  # with its folder on the path, or not
        assert "1 passed" in subprocess.check_output([sys.executable, *start], text=True)


def test_what_the_output_cannot_encode_is_replaced(command, save, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    result = command("build", save("main.asm", SOURCE), "-o", "\u03a9.bin")
    assert (result.returncode, result.stdout) == (0, "caf? ?\nWrote ?.bin, 3 bytes\n")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems hold names to Unicode")
def test_a_name_that_is_not_utf_8_goes_into_the_listing_as_it_is(command, save):
    source = save(os.fsdecode(b"caf\xe9.asm"), SOURCE)
    assert command("build", source, "--listing", "a.txt").returncode == 0
    assert b"caf\xe9.asm" in Path("a.txt").read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no named pipes in folders")
def test_the_watcher_passes_over_what_a_build_could_not_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    inputs = dict.fromkeys(tmp_path / name for name in ("pipe", "loop", "a\0/b"))
    with Watcher() as watcher:
        watcher.follow(inputs)
        assert not watcher.has_changed(inputs)
