"""Where a statement has gone after an edit.

Routines are full of equal lines, so a plain diff would take one routine's for another's. The source
is first cut at its labels, and a statement is looked for under the label that it was under.
"""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from beamkit_asm.program import Program
from beamkit_asm.source import SourceFile
from kit.project import source_files

ALIKE = 0.5  # the share that two statements, or two routines, need in common to count as one

_MACRO = re.compile(r"\s*(\w+:*\s+)?\.?macro\b", re.IGNORECASE)
_UNNAMED_SCOPE = re.compile(r"_\d+\.")  # its number changes as others come and go


class Line(NamedTuple):
    source: SourceFile
    number: int


class _Routine(NamedTuple):
    """The lines from one label or macro definition to the next."""

    name: str
    source: SourceFile
    numbers: range
    has_label: bool

    def statements(self) -> dict[int, str]:
        """Each line's text, without the routine's label, comments or spacing."""
        words = {
            each: self.source.lines[each - 1].partition(";")[0].split() for each in self.numbers
        }
        if self.has_label:
            del words[self.numbers.start][:1]
        return {number: " ".join(each) for number, each in words.items() if each}


class Edit:
    """The differences in the source between two builds of a program."""

    def __init__(self, old: Program, new: Program) -> None:
        self._old, self._new = old, new

    def follow(self, file: str, number: int) -> Line | None:
        """A line's place in the new build. None if it was deleted, or has several candidates."""
        if file in self._unchanged:
            return Line(self._unchanged[file], number)
        for routine in self._before:
            if routine.source.name == file and number in routine.numbers:
                return self._follow_from(routine, number)
        return None

    def _follow_from(self, routine: _Routine, number: int) -> Line | None:
        was = routine.statements()
        if number not in was:
            return None
        known = {each.name for each in self._before}
        same = [each for each in self._after if each.name == routine.name]
        # It may have been renamed, or cut in two.
        successors = (
            each for each in self._after if each.name not in known and _came_from(each, was)
        )
        return (
            _only(_matches(number, was, same))
            or _only(_matches(number, was, successors))
            or self._joined(routine, number)
            or self._moved_alone(was[number])
        )

    def _joined(self, routine: _Routine, number: int) -> Line | None:
        """Look at the end of the routine above, in case this routine's label was deleted."""
        above = self._before[self._before.index(routine) - 1]
        was = above.statements() | routine.statements()
        same = (each for each in self._after if each.name == above.name)
        joined = (each for each in same if [*each.statements().values()] == [*was.values()])
        return _only(_matches(number, was, joined))

    def _moved_alone(self, text: str) -> Line | None:
        """Look in every routine, if the text is unique in both builds."""
        was_unique = _only(_lines_with_text(text, self._before))
        return was_unique and _only(_lines_with_text(text, self._after))

    @cached_property
    def _unchanged(self) -> dict[str, SourceFile]:
        old, new = source_files.files_of(self._old), source_files.files_of(self._new)
        return {name: new[name] for name in old.keys() & new if old[name].lines == new[name].lines}

    @cached_property
    def _before(self) -> list[_Routine]:
        return self._edited_routines(self._old)

    @cached_property
    def _after(self) -> list[_Routine]:
        return self._edited_routines(self._new)

    def _edited_routines(self, program: Program) -> list[_Routine]:
        labels, files = _outer_labels(program), source_files.files_of(program)
        edited = (source for name, source in files.items() if name not in self._unchanged)
        return [
            each for source in edited for each in _routines(source, labels.get(source.name, {}))
        ]


def _outer_labels(program: Program) -> dict[str, dict[int, str]]:
    """The labels that are neither local nor in a macro, by file and then by line."""
    found: dict[str, dict[int, str]] = {}
    for name, position in program.positions.items():
        is_local = name.rpartition(".")[0] in program.labels or _UNNAMED_SCOPE.match(name)
        if position < len(program.pieces) and not is_local:
            origin = program.pieces[position].origin
            if not any(link.is_macro for link in origin.chain()):
                found.setdefault(origin.file, {}).setdefault(origin.line, name)
    return found


def _routines(source: SourceFile, labels: dict[int, str]) -> Iterable[_Routine]:
    macros = {
        number: text.strip() for number, text in enumerate(source.lines, 1) if _MACRO.match(text)
    }
    names = {1: f"the top of {source.name}"} | macros | labels
    starts = sorted(names)
    for start, stop in zip(starts, [*starts[1:], len(source.lines) + 1], strict=True):
        yield _Routine(names[start], source, range(start, stop), start in labels)


def _came_from(routine: _Routine, was: dict[int, str]) -> bool:
    texts, old_texts = routine.statements().values(), set(was.values())
    return sum(text in old_texts for text in texts) > ALIKE * len(texts)


def _matches(number: int, was: dict[int, str], routines: Iterable[_Routine]) -> Iterable[Line]:
    for routine in routines:
        now = routine.statements()
        for index in _counterparts(list(was).index(number), [*was.values()], [*now.values()]):
            yield Line(routine.source, list(now)[index])


def _counterparts(index: int, was: Sequence[str], now: Sequence[str]) -> list[int]:
    """What one statement of a routine may have become: itself, moved, or else edited in place."""
    edits = SequenceMatcher(None, was, now).get_opcodes()
    kind, start, stop, first, end = next(edit for edit in edits if edit[1] <= index < edit[2])
    in_step = first + index - start
    if kind == "equal":
        return [in_step]
    added = (each for edit in edits if edit[0] != "equal" for each in range(*edit[3:]))
    if moved := [each for each in added if now[each] == was[index]]:
        return moved
    if stop - start == end - first:
        return [in_step] if SequenceMatcher(None, was[index], now[in_step]).ratio() > ALIKE else []
    mnemonic = was[index].split()[0]
    if sum(text.split()[0] == mnemonic for text in was[start:stop]) > 1:
        return []
    return [each for each in range(first, end) if now[each].split()[0] == mnemonic]


def _lines_with_text(text: str, routines: Iterable[_Routine]) -> Iterable[Line]:
    for routine in routines:
        yield from (
            Line(routine.source, at) for at, each in routine.statements().items() if each == text
        )


def _only(lines: Iterable[Line]) -> Line | None:
    found = list(lines)
    return found[0] if len(found) == 1 else None
