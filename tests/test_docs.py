"""The manual's Python examples run as written."""

import re
import shlex
from pathlib import Path

import pytest

import kit.machine  # noqa: F401  pytester unloads what an example imports, and numpy loads once
from kit import samples

ROOT = Path(__file__).parent.parent
EXAMPLES = [
    pytest.param(example, id=f"{page.name}-{number}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for number, example in enumerate(re.findall("(?s)```python\n(.*?)```", page.read_text("utf-8")))
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_example(pytester, example):
    if "def test_" not in example:
        exec(example, {})
        return
    samples.copy("elite-split", pytester.path)
    pytester.runpytest_subprocess(pytester.makepyfile(example)).assert_outcomes(passed=1)


@pytest.mark.parametrize("sample", samples.folders())
def test_a_samples_readme_shows_real_output(command, sample):
    samples.copy(sample, Path())
    blocks = re.findall("(?s)```console\n(.*?)```", Path("README.md").read_text("utf-8"))
    assert blocks
    for session in "".join(blocks).split("$ kit ")[1:]:
        line, *shown = session.splitlines()
        printed = [each.rstrip() for each in command(*shlex.split(line)).stdout.splitlines()]
        assert [each for each in shown if each not in printed] == [], line
