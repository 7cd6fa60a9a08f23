"""Lines of source: which instructions they made, and where they have gone after an edit."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import PurePath

from beamkit_asm.diagnostics import suggestion
from beamkit_asm.program import Piece, Program
from beamkit_asm.source import Expansion, SourceFile, common_ends
from kit.errors import UsageError
from kit.reports import sources


def find_file(program: Program, name: str) -> SourceFile:
    """By its name in messages, or by the end of that."""
    files = sources.files_of(program)
    parts = PurePath(name).parts
    matches = [each for each in files if PurePath(each).parts[-len(parts) :] == parts]
    if name in files or len(matches) == 1:
        return files[name if name in files else matches[0]]
    if matches:
        raise UsageError(f"'{name}' could be any of: {', '.join(matches)}")
    hint = suggestion(name, [PurePath(each).name for each in files])
    raise UsageError(f"the program has no source file called '{name}'{hint}")


def entries(program: Program, file: str) -> dict[int, list[Piece]]:
    """For each line, its first instruction in each expansion. A macro's call has the macro's."""
    found: dict[int, list[Piece]] = {}
    before: set[tuple[int, Expansion | None]] = set()
    for piece in program.pieces:
        if piece.opcode:
            origins = [piece.origin, *(link.site for link in piece.origin.chain())]
            lines = {(each.line, each.expansion) for each in origins if each.file == file}
            for line, _ in lines - before:
                found.setdefault(line, []).append(piece)
            before = lines
    return found


def followed(line: int, old: Sequence[str], new: Sequence[str]) -> int:
    """The number that a line has after an edit. One that was deleted gives way to the next."""
    # Matching takes quadratic time at worst, so it is given only the part that was edited.
    head, tail = common_ends(old, new)
    if line <= head:
        return line
    if line > len(old) - tail:
        return line + len(new) - len(old)
    was, now = ([text.strip() for text in each[head : len(each) - tail]] for each in (old, new))
    index = line - 1 - head
    edits = SequenceMatcher(None, was, now).get_opcodes()
    kind, start, _, first, end = next(edit for edit in edits if edit[1] <= index < edit[2])
    if kind != "replace":
        return head + 1 + first + (index - start if kind == "equal" else 0)

    def likeness(place: int) -> tuple[float, int]:
        ratio = SequenceMatcher(None, was[index], now[place]).ratio()
        return ratio, -abs(place - first - index + start)

    return head + 1 + max(range(first, end), key=likeness)
