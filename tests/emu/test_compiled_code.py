"""The cache of machine code. These need new processes."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMPILER = {
    "asm": ["__init__", "isa/__init__", "isa/flow"],
    "emu": ["__init__", "cache", "compiler"],
}
COMPILING = "Compiling toy 1 to machine code. This happens once.\n"


def python(code, folder=ROOT, **environment):
    line = [sys.executable, "-c", textwrap.dedent(code)]
    result = subprocess.run(
        line, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture
def toy(tmp_path):
    """A copy of the compiler with two tiny machines, which share a function and differ in a pin."""
    for folder, names in COMPILER.items():
        for name in names:
            copy = tmp_path / f"beamkit_{folder}/{name}.py"
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes((ROOT / folder / copy.relative_to(tmp_path)).read_bytes())
    (tmp_path / "beamkit_emu/shared.py").write_text(
        "from beamkit_emu.compiler import cold, pin\n"
        "@pin\ndef bus(n): return 0\n"
        "@cold\ndef cpu(n): return bus(n) + 100\n"
    )
    for number in 1, 2:
        (tmp_path / f"beamkit_emu/machine{number}.py").write_text(
            "from beamkit_emu.compiler import entry_point\n"
            "from beamkit_emu.shared import bus, cpu\n"
            f"@entry_point('toy {number}', {{bus: lambda n: n * {number}}})\n"
            "def run(n): return cpu(n)\n"
        )

    def run(*numbers):
        calls = (
            f"import beamkit_emu.machine{n}; print(beamkit_emu.machine{n}.run(7))" for n in numbers
        )
        result = python("\n".join(calls), tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        return list(map(int, result.stdout.split())), result.stderr

    return run


def test_machines_cached_by_different_processes_keep_their_own_code(toy):
    assert toy(1) == ([107], COMPILING)
    toy(2)
    assert toy(1, 2) == ([107, 114], "")


def test_editing_a_callee_recompiles_and_removes_the_old_code(toy, tmp_path):
    toy(1)
    shared = tmp_path / "beamkit_emu/shared.py"
    shared.write_text(shared.read_text().replace("100", "2000"))
    assert toy(1)[0] == [2007]
    assert len(list(tmp_path.glob("cache/*/*.nbc"))) == 1


@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_rebuilt(toy, tmp_path, damaged):
    toy(1)
    (path,) = tmp_path.glob(f"cache/*/{damaged}")
    path.write_bytes(path.read_bytes()[:40])
    assert toy(1)[0] == [107]
    assert toy(1) == ([107], "")


def test_machine_code_with_one_wrong_bit_is_not_run(toy, tmp_path):
    toy(1)
    (path,) = tmp_path.glob("cache/*/*.nbc")
    data = path.read_bytes()
    middle = len(data) // 4
    path.write_bytes(data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :])
    assert toy(1) == ([107], COMPILING)


def test_with_nowhere_to_keep_the_code_it_still_runs(toy, tmp_path, monkeypatch):
    for name in (
        "cache",
        "beamkit_emu/__pycache__",
        "home",
    ):  # even root makes no folder inside a file
        (tmp_path / name).touch()
    for name in "HOME", "XDG_CACHE_HOME":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    results, said = toy(1)
    assert results == [107]
    assert "Set NUMBA_CACHE_DIR" in said
