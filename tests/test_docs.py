"""The manual's Python examples run as written."""

import re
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
