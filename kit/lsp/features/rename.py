"""Renames a symbol, if a build with the new name shows that nothing else changes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path

from beamkit_asm.errors import KitError
from beamkit_asm.files import Files
from beamkit_asm.source import Span, text_of
from kit.lsp import guessing, snapshot
from kit.lsp.documents import has_raw_bytes, path_of
from kit.lsp.names import Names, Occurrences, Symbol, symbol_at
from kit.lsp.snapshot import Snapshot
from kit.lsp.text import FLAGS, Word
from kit.lsp.view import View
from kit.project.source_files import short_name

MOST_FILES_NAMED = 5
_OTHER_SUFFIXES = ".py", ".toml", ".cfg", ".link", ".sh", ".mk", ".c", ""


class RefusedError(KitError):
    pass


class Rename:
    def __init__(self, view: View, symbol: Symbol | None) -> None:
        """Raises RefusedError if the symbol cannot be renamed at all."""
        if symbol is None:
            raise RefusedError("there is no name here that the source defines")
        self.view, self.symbol, self.before = view, symbol, view.project.snapshot
        self.names = symbol.entries[symbol.first]
        self.old = self._text_at(symbol.span)
        if not self.before.is_complete:
            error = next(each for each in self.before.diagnostics if each.severity == "error")
            raise self._refusal(f"the build stops early, so nothing can check it: {error.message}")
        if symbol.first.name in self.names.stage.settings.defines:
            raise self._refusal("it is also one of the defines in kit.toml")
        if not any(map(self._is_spelt_out, symbol.definitions)):
            where = "".join(f" at {self._place(each)}" for each in symbol.definitions[:1])
            raise self._refusal(f"its name is not written out where it is defined{where}")

    def edits(self, wanted: str) -> tuple[list[Span], str]:
        """The spans to replace, and their new text. Raises RefusedError."""
        new = self._checked_name(wanted)
        found = self.symbol.occurrences()
        spans = set(filter(self._is_spelt_out, found.indexed)) | found.inferred.keys()
        self._check_files(spans)
        self._check_skipped_code(found, new)
        # An argument that a macro only pastes into other names may be spelt as the symbol is.
        arguments = {
            span
            for span, names in found.inferred.items()
            if not names.is_skipped(span) and _macros_called(names, span)
        }
        faults = []
        for chosen in [spans, spans - arguments] if arguments else [spans]:
            if not (fault := self._fault_of(chosen, new)):
                return sorted(chosen), new
            faults.append(fault)
        pasted = sorted(each for each in found.indexed if not self._is_spelt_out(each))
        cause = f"a macro puts its name together at {self._place(pasted[0])}, so " if pasted else ""
        raise self._refusal(cause + faults[-1])

    def left_alone(self) -> list[str]:
        """Files that have the old name, and that the build does not read."""
        folder = self.before.recipe.folder
        read = {path for names in self.view.names for path in names.sources}
        if self.names.text(self.symbol.span.file).is_local(self.symbol.spelling):
            return []
        pattern = re.compile(
            rf"(?<!\w){re.escape(self.old)}(?!\w)", re.I * self.names.dialect.ignores_case
        )
        found = []
        for path in guessing.files_under(folder):
            is_likely = path.suffix.lower() in (*guessing.SOURCE_SUFFIXES, *_OTHER_SUFFIXES)
            if is_likely and path_of(path) not in read and not self.before.maker_of(path_of(path)):
                with suppress(OSError):
                    data = Files().read_bytes(path)
                    if b"\0" not in data and pattern.search(text_of(data)):
                        found.append(short_name(str(path), folder))
        more = len(found) - MOST_FILES_NAMED
        return found[:MOST_FILES_NAMED] + [f"{more:,} more"] * (more > 0)

    # Before the build

    def _checked_name(self, wanted: str) -> str:
        """A local name stays local, whether or not the user typed its `.` or `@`."""
        surface = self.names.surface
        mark = surface.local_mark if self.symbol.spelling.startswith(surface.local_mark) else ""
        bare = wanted.strip().removeprefix(mark or ".")
        is_marked = surface.local_mark and bare.startswith(surface.local_mark)
        new = mark * self.old.startswith(mark) + bare
        if is_marked or not re.fullmatch(surface.name, new, FLAGS):
            raise self._refusal(f"'{wanted}' is not a valid name for it")
        return new

    def _check_files(self, spans: set[Span]) -> None:
        project, folders = self.view.project, [self.before.recipe.folder, *self.view.roots]
        for span in {path_of(each.file): each for each in sorted(spans)}.values():
            path, place = path_of(span.file), self._place(span)
            if maker := self.before.maker_of(path):
                raise self._refusal(f"it is in {place}, which {maker} writes")
            if not any(path.is_relative_to(path_of(each)) for each in folders):
                raise self._refusal(f"it is in {span.file}, which is outside the project")
            if project.parent and path in project.parent.snapshot.sources:
                raise self._refusal(f"the build reads {place} but not this file; rename it there")
            document = self.view.documents.by_path.get(path)
            is_decoded = document and not any("\ufffd" in line for line in document.lines)
            if not is_decoded and has_raw_bytes(self.view.text_of(path).without_comments):
                raise self._refusal(
                    f"{short_name(span.file, folders[0])} has 8-bit characters that the editor "
                    "would spoil; open it with an 8-bit encoding first"
                )

    def _check_skipped_code(self, found: Occurrences, new: str) -> None:
        for span, names in sorted(found.doubtful.items()):
            if names.is_skipped(span):
                raise self._refusal(
                    f"it is also at {self._place(span)}, which is not assembled, "
                    "and there it could mean another symbol"
                )
        for names in dict.fromkeys(self.symbol.entries.values()):
            for word in names.words_spelt(self._spelling(new)):
                is_other = word.spelling != self.symbol.spelling and not names.indexed_at(word.span)
                if is_other and names.is_skipped(word.span) and self._can_be_seen_from(word, names):
                    place = self._place(word.span)
                    raise self._refusal(f"'{new}' is already at {place}, which is not assembled")
            for span in self._pasted_where_skipped(names):
                raise self._refusal(
                    f"a macro may put its name together at {self._place(span)}, "
                    "which is not assembled"
                )

    def _can_be_seen_from(self, word: Word, names: Names) -> bool:
        text, spelling = names.text(word.span.file), self.symbol.spelling
        own = [each for each in self.symbol.definitions if names.has(path_of(each.file))]
        owners = [names.owner_of(each, spelling) for each in own]
        is_global = not text.is_local(spelling) and any(not each.outer for each in owners)
        return is_global or any(each in owners for each in text.blocks_around(word.span, spelling))

    def _pasted_where_skipped(self, names: Names) -> Iterator[Span]:
        """Skipped calls of macros that build names, with an argument that is part of this name."""
        parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|.", self.old)
        ends = combinations(range(len(parts) + 1), 2)
        runs = {"".join(parts[start:end]) for start, end in ends}
        for text in map(names.text, names.sources):
            for line in names.skipped_lines(text):
                if not runs.isdisjoint(re.findall(r"\w+", text.source.lines[line - 1])):
                    for word in text.words_in(line):
                        is_part = self._text_at(word.span) in runs
                        if is_part and _pastes(names, _macros_called(names, word.span), set()):
                            yield word.span

    # The build

    def _fault_of(self, spans: set[Span], new: str) -> str | None:
        buffers = self.view.documents.buffers | self._edited(spans, new)
        after = self._built(buffers)
        if fault := _new_error(self.before, after, self.old, new):
            return f"the build would fail: {fault}"
        # A source that reads the clock differs from one second to the next.
        is_same = after.fingerprint == self.before.fingerprint
        if (
            not is_same
            and after.fingerprint != self._built(self.view.documents.buffers).fingerprint
        ):
            return "the program's bytes would change"
        stages = [Names(stage) for stage in after.stages]
        return self._change_of_meaning(stages, spans, new)

    def _built(self, buffers: dict[Path, str]) -> Snapshot:
        recipe, is_cancelled = self.before.recipe, self.view.is_cancelled
        return snapshot.take(
            recipe, buffers, is_cancelled, wants_index=snapshot.always, earlier=self.before
        )

    def _edited(self, spans: set[Span], new: str) -> dict[Path, str]:
        files: dict[Path, list[str]] = {}
        for file, line, start, end in sorted(spans, reverse=True):
            if (path := path_of(file)) not in files:
                files[path] = list(self.view.text_of(path).source.lines)
            old = files[path][line - 1]
            files[path][line - 1] = old[:start] + new + old[end:]
        return {path: "\n".join([*lines, ""]) for path, lines in files.items()}

    def _change_of_meaning(self, stages: Sequence[Names], spans: set[Span], new: str) -> str | None:
        """Two names may collide, or a pasted one change, with no effect on this build's bytes."""
        spellings = self.symbol.spelling, self._spelling(new)
        for old_names, new_names in zip(self.view.names, stages, strict=True):
            lost = old_names.by_spelling.keys() - new_names.by_spelling.keys() - set(spellings)
            if lost:
                return f"a macro makes '{min(lost)}' from it, which would change too"
        first = min(spans)
        renamed = symbol_at(stages, path_of(first.file), first.line, first.start)
        found = renamed.occurrences() if renamed else Occurrences()
        places = Counter(
            each[:2] for each in found.indexed | found.inferred.keys() if each.start < each.end
        )
        wanted = Counter(each[:2] for each in spans)
        for file, line in sorted((places - wanted) + (wanted - places)):
            return (
                f"'{new}' would be confused with another at {self._place(Span(file, line, 0, 0))}"
            )
        return None

    # Words

    def _spelling(self, new: str) -> str:
        text = self.names.text(self.symbol.span.file)
        return "." * self.symbol.spelling.startswith(".") + text.fold(new)

    def _text_at(self, span: Span) -> str:
        return self.view.line_at(span)[span.start : span.end]

    def _is_spelt_out(self, span: Span) -> bool:
        return self._spelling(self._text_at(span)) == self.symbol.spelling

    def _place(self, span: Span) -> str:
        return f"{short_name(span.file, self.before.recipe.folder)}:{span.line}"

    def _refusal(self, reason: str) -> RefusedError:
        return RefusedError(f"cannot rename '{self.old}': {reason}")


def _new_error(before: Snapshot, after: Snapshot, old: str, new: str) -> str | None:
    """An error that the rename causes. The source may have had others already."""

    def errors_of(each: Snapshot) -> dict[object, str]:
        errors = (it for it in each.diagnostics if it.severity == "error")
        return {
            (str(it.origin), it.message.partition("; did you")[0].replace(old, new)): (
                f"{short_name(it.origin.file, each.recipe.folder)}:{it.origin.line}: {it.message}"
                if it.origin
                else it.message
            )
            for it in errors
        }

    known = errors_of(before)
    return next((text for key, text in errors_of(after).items() if key not in known), None)


def _macros_called(names: Names, span: Span) -> list[Span]:
    """The definitions of the macros that are named earlier in a span's line."""
    words = (it for it in names.text(span.file).words_in(span.line) if it.span.start < span.start)
    return _macros_among(names, [word.spelling for word in words])


def _macros_among(names: Names, spellings: Sequence[str]) -> list[Span]:
    entries = (each for spelling in spellings for each in names.by_spelling.get(spelling, ()))
    return [
        span for each in entries if each.kind == "macro" for span in names.own(each.definitions)
    ]


def _pastes(names: Names, macros: Sequence[Span], seen: set[Span]) -> bool:
    for macro in set(macros) - seen:
        seen.add(macro)
        text = names.text(macro.file)
        body = text.body_of(macro)
        inner = _macros_among(names, re.findall(names.surface.name, text.fold(body), FLAGS))
        if re.search(names.surface.pastes, body, FLAGS) or _pastes(names, inner, seen):
            return True
    return False
