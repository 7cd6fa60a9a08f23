"""Reads the manual's fenced blocks, for the tests and for the script that draws its pictures."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
TUTORIAL = ROOT / "docs/start/tutorial.md"
# A reader follows each of these from top to bottom, in one folder.
WALKTHROUGHS = [
    TUTORIAL,
    *(
        ROOT / f"docs/how-to/{name}.md"
        for name in ("own-project", "test-gameplay", "dropped-frame")
    ),
]


class Block(NamedTuple):
    language: str
    title: str  # the file that it belongs in, or the command that prints it
    text: str

    def save(self):
        """Does to the file what the reader would."""
        path, text = Path(self.title), self.text
        if self.language == "diff":
            old, new = self._without("+"), self._without("-")
            assert path.read_text().count(old) == 1
            text = path.read_text().replace(old, new)
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)

    def _without(self, sign):
        return "\n".join(line[1:] for line in self.text.splitlines() if line[0] != sign)

    def commands(self):
        """Each line after a `$`, with the lines of output that are shown for it."""
        sessions = [each.splitlines() for each in re.split(r"(?m)^\$ ", self.text)[1:]]
        return [(line, shown) for line, *shown in sessions]


def blocks_of(page):
    pattern = r'(?ms)^```(\w+)(?: title="(.*?)")?\n(.*?)^```'
    return [Block(*each) for each in re.findall(pattern, page.read_text("utf-8"))]


def not_printed(shown, printed):
    """The first line shown that is not among those printed, in order. `...` stands for any text."""
    printed = iter(printed)
    for line in shown:
        pattern = ".*".join(map(re.escape, line.split("...")))
        if not any(re.fullmatch(pattern, each.rstrip()) for each in printed):
            return line
    return None
