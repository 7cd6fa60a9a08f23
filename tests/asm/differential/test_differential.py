"""Builds generated programs with the kit and with the native tools. See README.md."""

import os
import re
from importlib import import_module
from pathlib import Path

import pytest

import kit
from tests.asm.native import MACHINES, built_natively
from tests.fuzzing import rounds

HERE = Path(__file__).parent
DOCS = HERE.parents[2] / "docs/reference/dialects"
FIRST = int(os.environ.get("KIT_FUZZ_FIRST", "0"))
SEEDS = range(FIRST, FIRST + len(rounds(20)))
MOST_SHOWN = 8
GENERATORS = {
    dialect: import_module(f"tests.asm.differential.{dialect}_programs").Programs
    for dialect in MACHINES
    if (HERE / f"{dialect}_programs.py").exists()
}


class Trial:
    """One program, built both ways. A build that is refused has None for its bytes."""

    def __init__(self, generator, statements):
        self.generator, self.statements = generator, statements
        files = generator.files(statements)
        for name, text in files.items():
            Path(name).write_text(text, "utf-8")
        self.text, self.error = "\n".join(files.values()), ""
        self.ours = self._built_by_us()
        self.theirs = built_natively(generator)

    def _built_by_us(self):
        generator, dialect = self.generator, self.generator.dialect
        options = {"machine": MACHINES[dialect], "dialect": dialect, **generator.flags}
        try:
            program = kit.assemble(*generator.sources, link_config=generator.layout, **options)
        except kit.AssemblyError as error:
            self.error = str(error)
            return None
        return generator.bytes_of(program)

    @property
    def is_faulty(self):
        known = self.generator.differences.values()
        return self.ours != self.theirs and not any(
            re.search(pattern, f"{self.error}\n{self.text}") for pattern in known
        )

    def shrunk(self):
        """Without the statements that the fault does not need."""
        trial = self
        for index in reversed(range(len(self.statements))):
            fewer = Trial(self.generator, trial.statements[:index] + trial.statements[index + 1 :])
            trial = fewer if fewer.is_faulty else trial
        return trial

    def __str__(self):
        ours, theirs = (
            "refused" if data is None else data.rstrip(b"\0")[:100].hex(" ")
            for data in (self.ours, self.theirs)
        )
        return f"{self.text}\nours:   {ours}\nnative: {theirs}\n{self.error}"


@pytest.mark.parametrize("dialect", GENERATORS)
def test_generated_programs(dialect, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    faults, built = {}, 0
    for seed in SEEDS:
        generator = GENERATORS[dialect](seed)
        trial = Trial(generator, [generator.statement() for _ in range(generator.length)])
        built += bool(trial.ours) and trial.ours == trial.theirs
        if trial.is_faulty:
            faults[seed] = trial
    shown = [f"seed {seed}:\n{faults[seed].shrunk()}" for seed in list(faults)[:MOST_SHOWN]]
    if faults:
        pytest.fail("\n".join([f"{len(faults)} of {len(SEEDS)} differ", *shown]), pytrace=False)
    assert built > len(SEEDS) / 2, "too few programs build for their bytes to be compared"


@pytest.mark.parametrize("dialect", GENERATORS)
def test_known_differences_are_documented(dialect):
    page = (DOCS / f"{dialect}.md").read_text("utf-8")
    assert [words for words in GENERATORS[dialect].differences if words not in page] == []
