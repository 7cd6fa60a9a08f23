"""Code after `.org` runs at another address than its segment's, which only its labels record."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from beamkit_asm.debug_files.debug_info import Label, Statement
from beamkit_asm.debug_files.decoding import first_word
from beamkit_asm.source import Origin, SourceFile

OrgBlock = tuple[SourceFile, int]  # a file, and the line of the last `.org` or `.reloc`, or 0

_PLAIN_LABEL = re.compile(r"\s*(?:[\w@]+:(?!=)|\.proc\b)", re.IGNORECASE)


def moved_by_org(statements: list[Statement], labels: Sequence[Label]) -> list[Statement]:
    """Moves statements to where they run, as told by a label between them and their `.org`."""
    changes = cache(_changes)

    def block_of(origin: Origin) -> OrgBlock:
        lines = changes(origin.source)
        return origin.source, lines[bisect_right(lines, origin.line) - 1]

    absolute = [
        (label.origin, label.location.address)
        for label in labels
        if label.segment is None and label.origin and _PLAIN_LABEL.match(label.origin.text)
    ]
    blocks: defaultdict[OrgBlock, list[tuple[int, int]]] = defaultdict(list)
    for index, statement in enumerate(statements if absolute else ()):
        if origin := statement.origin:
            outermost = origin.with_sites()[-1]
            blocks[block_of(outermost)].append((outermost.line, index))
    shifts: dict[OrgBlock, int] = {}
    for origin, address in sorted(absolute, key=lambda each: each[0].line):
        own = blocks.get(block := block_of(origin), [])
        following = bisect_left(own, (origin.line, 0))
        if following < len(own) and _is_next(origin, own[following][0]):
            shifts.setdefault(block, address - statements[own[following][1]].address)
    moved = list(statements)
    for block, shift in shifts.items():
        for _, index in blocks[block]:
            if (address := moved[index].address + shift) >= 0:
                moved[index] = moved[index]._replace(address=address, segment=None)
    return moved


def _changes(source: SourceFile) -> list[int]:
    words = enumerate(map(first_word, source.lines), 1)
    return [0, *(number for number, word in words if word.lower() in (".org", ".reloc"))]


def _is_next(label: Origin, line: int) -> bool:
    """Whether only labels and blank lines lie between a label and a later line."""
    between = label.source.lines[label.line - 1 : line - 1]
    return all(first_word(text).lower() in ("", ".proc") for text in between)
