"""Entry points, and the cache of their object code. These need new processes."""

import os
import shutil
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import pytest

import kit
from beamkit_emu import cache
from beamkit_emu.compiler import native
from beamkit_emu.events import Logging
from beamkit_emu.state import NEVER

ROOT = Path(__file__).parents[2]
COMPILING = "Compiling toy 1 to machine code. This happens once.\n"

# Two tiny machines, which share a function and differ in a pin.
MACHINE = """
    from beamkit_emu.compiler import entry_point
    from beamkit_emu.layout import Toy
    from beamkit_emu.shared import bus, cpu
    @entry_point("toy N", {bus: lambda m: m.given * N})
    def run(m: Toy): cpu(m)
"""
TOY = {
    "beamkit_asm/__init__.py": "",
    "beamkit_asm/garbage.py": (ROOT / "asm/beamkit_asm/garbage.py").read_text("utf-8"),
    "beamkit_asm/location.py": "HUNDREDS = 1",
    "beamkit_emu/constants.py": "from beamkit_asm.location import HUNDREDS\nBASE = 100 * HUNDREDS",
    "beamkit_emu/tables/__init__.py": "import numpy\nEXTRA = numpy.array([0, 0])",
    "beamkit_emu/layout.py": "class Toy:\n    given: int\n    index: int\n    result: int",
    "beamkit_emu/shared.py": """
        from beamkit_emu import tables
        from beamkit_emu.compiler import cold, pin
        from beamkit_emu.constants import BASE
        @pin
        def bus(m): return 0
        @cold
        def cpu(m): m.result = bus(m) + BASE + tables.EXTRA[m.index]
    """,
    "beamkit_emu/machine1.py": MACHINE.replace("N", "1"),
    "beamkit_emu/machine2.py": MACHINE.replace("N", "2"),
}
PRELUDE = """
from importlib import import_module
from beamkit_emu.layout import Toy
from beamkit_emu.state import Block
m = Block(Toy).state
m.given = 7
def run(number):
    import_module(f"beamkit_emu.machine{number}").run(m)
    print(m.result)
"""


class Toy:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {"NUMBA_CACHE_DIR": str(folder / "cache")}

    def python(self, code, **environment):
        return subprocess.run(
            [sys.executable, "-B", "-c", PRELUDE + textwrap.dedent(code)],
            cwd=self.folder,
            env=os.environ | self.environment | environment,
            capture_output=True,
            text=True,
            check=False,
            timeout=120,
        )

    def run(self, *location, before="", **environment):
        result = self.python(before + "".join(f"\nrun({n})" for n in location), **environment)
        assert result.returncode == 0, result.stderr
        return list(map(int, result.stdout.split())), result.stderr

    def edit(self, name, old, new):
        path = self.folder / name
        path.write_text(path.read_text().replace(old, new))

    def cached(self, machine=1):
        return list(self.folder.rglob(f"machine{machine}.run.*"))


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    emulator = ROOT / "emu/beamkit_emu"
    for pattern in "__init__.py", "cache.py", "state.py", "compiler/*.py":
        for path in emulator.glob(pattern):
            TOY[str(path.relative_to(emulator.parent))] = path.read_text()
    for name, text in TOY.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
    assert Toy(folder).run(1, NUMBA_CACHE_DIR="") == ([107], COMPILING)
    assert Toy(folder).run(2, NUMBA_CACHE_DIR="")[0] == [114]
    return folder


@pytest.fixture
def toy(compiled, tmp_path):
    """A copy of the compiler and both machines, with their code cached beside them."""
    toy = Toy(shutil.copytree(compiled, tmp_path / "toy"))
    toy.environment = {"NUMBA_CACHE_DIR": ""}
    return toy


def test_machines_cached_by_different_processes_keep_their_own_code(toy):
    assert toy.run(1, 2, before="import sys; sys.modules['numba.core'] = None") == ([107, 114], "")
    assert [path.parent.name for path in toy.cached()] == ["__pycache__"]


@pytest.mark.parametrize(
    ("name", "old", "new", "result"),
    [
        ("beamkit_emu/shared.py", "+ BASE", "- BASE", -93),
        ("beamkit_emu/constants.py", "100", "200", 207),
        ("beamkit_asm/location.py", "1", "3", 307),
        ("beamkit_emu/tables/__init__.py", "[0,", "[5,", 112),
        ("beamkit_emu/layout.py", "Toy:", "Toy:\n    first: int", 107),
    ],
)
def test_an_edit_that_matters_recompiles_and_removes_the_old_code(toy, name, old, new, result):
    toy.edit(name, old, new)
    assert toy.run(1) == ([result], COMPILING)
    assert len(toy.cached()) == 1


def test_an_edit_to_one_machine_leaves_the_other_compiled(toy):
    toy.edit("beamkit_emu/machine1.py", "* 1", "* 3")
    assert toy.run(1, 2) == ([121, 114], COMPILING)


@pytest.mark.parametrize("machine", ["atari", "bbc", "electron", "game_boy", "x16"])
def test_a_real_machine_depends_on_its_parts_and_on_no_other_machine(machine):
    reached = cache._modules_reached(ROOT / f"emu/beamkit_emu/machines/{machine}/wiring.py")
    assert {"beamkit_asm.isa.flow", f"beamkit_emu.machines.{machine}.board"} <= set(reached)
    parts = {name.split(".")[2] for name in reached if ".machines." in name}
    assert parts - {"page_table", "sideways"} == {machine}  # the Acorn machines share those
    assert not [name for name in reached if ".model" in name]


def test_code_from_before_an_edit_is_not_kept_as_that_from_after(toy):
    edit = """
        import time, beamkit_emu.machine1
        time.sleep(0.1)
        with open("beamkit_asm/location.py", "a") as file: file.write("0")
    """
    assert toy.run(1, before=textwrap.dedent(edit))[0] == [107]
    assert toy.run(1)[0] == [1007]


@pytest.mark.parametrize(
    "change",
    [
        "native.llvm.get_host_cpu_name = lambda: 'generic'",
        "native.cpu_features = lambda: ''",
    ],
)
def test_code_for_two_cpus_lies_side_by_side(toy, change):
    before = f"from beamkit_emu.compiler import native; {change}"
    assert toy.run(1, before=before) == ([107], COMPILING)
    assert toy.run(1) == toy.run(1, before=before) == ([107], "")


def test_the_versions_of_the_tools_are_among_the_sources():

    for name, path in zip(["numba", "llvmlite"], native.tool_files(), strict=True):
        assert version(name) in path.read_text()


def test_checked_code_raises_and_its_stale_copy_is_removed(toy):
    for said in COMPILING, "Traceback":
        errors = toy.python("m.index = 2; run(1)", NUMBA_BOUNDSCHECK="1").stderr
        assert errors.startswith(said)
        assert "IndexError" in errors
    assert len(toy.cached()) == 2
    toy.edit("beamkit_emu/constants.py", "100", "200")
    toy.run(1)
    assert len(toy.cached()) == 1


@pytest.mark.parametrize("damage", ["cut", "flipped"])
def test_damaged_code_is_not_run_but_made_again(toy, damage):
    (path,) = toy.cached()
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data[:40] if damage == "cut" else data)
    assert toy.run(1) == ([107], COMPILING)
    assert toy.run(1) == ([107], "")


def test_two_first_runs_at_once_fill_the_chosen_folder(toy, tmp_path):
    toy.environment = {"NUMBA_CACHE_DIR": str(tmp_path / "chosen")}
    with ThreadPoolExecutor() as threads:
        first = list(threads.map(toy.run, [1, 1]))
    assert ([107], COMPILING) in first
    assert all(each in (([107], COMPILING), ([107], "")) for each in first)
    assert toy.run(1) == ([107], "")
    assert len(list(tmp_path.glob("chosen/*/*"))) == 1


def test_the_chosen_folder_serves_an_installation_with_another_path_and_times(toy, tmp_path):
    assert toy.run(1, NUMBA_CACHE_DIR=str(tmp_path / "chosen")) == ([107], COMPILING)
    shutil.rmtree(toy.folder / "beamkit_emu/__pycache__")
    moved = Toy(shutil.copytree(toy.folder, tmp_path / "moved", copy_function=shutil.copy))
    assert moved.run(1, NUMBA_CACHE_DIR=str(tmp_path / "chosen")) == ([107], "")


@pytest.mark.parametrize("has_home", [True, False])
def test_a_read_only_package_uses_the_users_folder_or_says_what_to_do(toy, tmp_path, has_home):
    beside, home = toy.folder / "beamkit_emu/__pycache__", tmp_path / "home"
    shutil.rmtree(beside)
    for path in [beside] if has_home else [beside, home]:
        path.touch()  # even root makes no folder inside a file
    toy.environment |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(home))
    results, said = toy.run(1)
    assert results == [107]
    assert ("Set NUMBA_CACHE_DIR" in said) != has_home
    assert len(list(home.rglob("machine1.run.*"))) == has_home


def test_code_that_was_cached_before_all_became_read_only_is_used(toy):
    before = "from beamkit_emu import cache; cache._can_be_written = lambda folder: False"
    assert toy.run(1, before=before) == ([107], "")


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("tables/__init__.py", "[0, 0])", "[0, 0, 0])[::2]", "must be contiguous"),
        ("shared.py", "+ BASE", "+ (print(m.given) is None)", "compiled code cannot use"),
    ],
)
def test_code_that_would_not_work_in_another_process_is_refused(toy, name, old, new, complaint):
    toy.edit(f"beamkit_emu/{name}", old, new)
    assert complaint in toy.python("run(1)").stderr


def test_a_record_of_another_layout_is_refused(toy):
    code = "class Short:\n    given: int\nm = Block(Short).state\nrun(1)"
    assert "ArgumentError" in toy.python(code).stderr


def test_other_threads_run_while_compiled_code_does():

    model = kit.Machine("6502").model
    model.write_block(0x200, bytes([0x4C, 0x00, 0x02]))
    model.cpu.set_register("pc", 0x200)
    end = model.state.clock + 300_000_000
    with ThreadPoolExecutor() as threads:
        running, clocks = threads.submit(model.advance, end, NEVER, Logging.OFF), set()
        while not running.done():
            clocks.add(model.state.clock // 1_000_000)
    assert any(0 < clock < 299 for clock in clocks)
