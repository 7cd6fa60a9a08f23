"""Each project is built with no assembler on the PATH, unless a test puts one there."""

import os
import shutil
import sys

import pytest

from kit.learning.tool_calls import TOOLS


@pytest.fixture(autouse=True)
def tools(tmp_path_factory, monkeypatch):
    if os.name != "posix" or not (shutil.which("bash") and shutil.which("make")):
        pytest.skip("following a build takes bash, and these builds need make")
    folder = tmp_path_factory.mktemp("bin")
    for name in "bash make cat cp mv rm mkdir tr sleep printf echo tee mktemp".split():
        (folder / name).symlink_to(shutil.which(name))
    (folder / "python3").symlink_to(sys.executable)
    assert not any(shutil.which(tool, path=folder) for tool in TOOLS)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    return folder
