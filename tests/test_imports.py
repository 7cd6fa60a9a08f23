import graphlib
import subprocess
import sys

import pytest

LIST_MODULES = """
import sys, kit.cli
{}
print(*sys.modules)
"""
NOT_FOR_A_BUILD = set(
    "PIL aiohttp beamkit_emu importlib.metadata llvmlite numba numpy pytest rich watchdog "
    "kit.cli.run kit.firmware kit.reports kit.platforms.images.atari_executable".split()
)


@pytest.mark.dev
@pytest.mark.parametrize("package", ["beamkit_asm", "beamkit_emu", "beamkit_pytest", "kit"])
def test_no_modules_import_each_other(package):
    """import-linter compares siblings, and so misses a cycle through an `__init__.py`."""
    graph = pytest.importorskip("grimp").build_graph(package, cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert set(graphlib.TopologicalSorter(imports).static_order()) == graph.modules


@pytest.mark.parametrize(
    "statement",
    [
        "kit.assemble('elite-split')",
        "kit.cli.command.main(['build', 'elite-split', '-o', 'a.ssd'], standalone_mode=False)",
    ],
)
def test_a_build_loads_only_what_it_needs(statement, tmp_path):
    line = [sys.executable, "-c", LIST_MODULES.format(statement)]
    loaded = subprocess.check_output(line, cwd=tmp_path, text=True).split()
    assert "kit.project.build" in loaded
    assert not NOT_FOR_A_BUILD.intersection(loaded)
