"""The tutorial and the how-to pages work when they are followed from top to bottom."""

import re
import shlex
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from kit.project import samples, starters
from tests import forking
from tests.manual import ROOT, WALKTHROUGHS, blocks_of, not_printed

PATIENCE = 120  # seconds, after which a watcher that has not printed what is shown is stopped
MAKEFILE = """
game.gb: main.asm
\trgbasm -o main.o main.asm
\trgblink -o game.gb main.o
\trgbfix -v -p 255 game.gb
"""


class Reader:
    def __init__(self, command, monkeypatch, stack):
        self.command, self.monkeypatch, self.stack = command, monkeypatch, stack
        self.watched = None

    def follow(self, block):
        if block.language == "console":
            for line, shown in block.commands():
                printed = self.type(*shlex.split(line))
                assert not_printed(shown, printed.splitlines()) is None, printed
        elif block.title == "kit watch":
            assert not_printed(block.text.splitlines(), self.watched) is None
        else:
            block.save()

    def type(self, program, *words):
        if program == "mkdir":
            Path(*words).mkdir()
        elif program == "cd":
            self.monkeypatch.chdir(*words)
        elif program == "pytest":
            return forking.run("pytest", *words).stdout
        elif (program, *words) == ("kit", "watch"):
            self.watch()
        else:
            assert program == "kit"
            result = self.command(*words)
            assert result.returncode == 0, result.stderr
            return result.stdout
        return ""

    def watch(self):
        line = [sys.executable, "-m", "kit", "watch", "--no-browser"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        watcher = self.stack.enter_context(subprocess.Popen(line, text=True, **pipes))
        timer = threading.Timer(PATIENCE, watcher.kill)
        timer.start()
        self.stack.callback(timer.cancel)
        self.stack.callback(watcher.kill)
        self.watched = watcher.stdout
        assert not_printed(["Watching..."], self.watched) is None


@pytest.fixture
def reader(command, monkeypatch):
    with ExitStack() as stack:
        yield Reader(command, monkeypatch, stack)


@pytest.mark.parametrize("page", WALKTHROUGHS, ids=lambda page: page.stem)
def test_each_step_prints_what_is_shown(reader, save, page):
    if page.stem == "own-project":
        for name in "main.asm", "hardware.inc":
            save(name, (starters.FOLDER / "gb" / name).read_bytes())
        save("Makefile", MAKEFILE)
    for block in blocks_of(page):
        reader.follow(block)


def test_the_workflow_passes_on_a_sample_and_leaves_its_report(reader):
    (workflow,) = blocks_of(ROOT / "docs/how-to/ci.md")
    _, run, test = re.findall("- run: (.*)", workflow.text)
    samples.copy("catch", Path())
    reader.type(*run.split())
    assert "<html" in Path("report.html").read_text("utf-8")
    assert "3 passed" in reader.type(*test.split())
