"""Finds which line made each byte. The span of a line of C, or of a macro's call, holds others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

from beamkit_asm.debug_files.debug_info import Label, Statement
from beamkit_asm.debug_files.decoding import first_word
from beamkit_asm.debug_files.file_finder import CHANGED, FileFinder
from beamkit_asm.debug_files.ld65.org import moved_by_org
from beamkit_asm.debug_files.ld65.records import IN_C, Records, Segment
from beamkit_asm.isa.mos6502 import NMOS, WDC
from beamkit_asm.location import ADDRESS_BITS
from beamkit_asm.source import Expansion, Origin, SourceFile

_OTHER_CPU = re.compile(r"\.(?:p816|[ai]16|p4510|setcpu\s+\"(?!6502|65S?C02))", re.IGNORECASE)


class _Span(NamedTuple):
    """The bytes that one line made. When sorted, a span comes before those inside it."""

    start: int
    negative_size: int
    is_assembler: bool
    depth: int
    file: str
    line: int
    is_data: bool

    @property
    def end(self) -> int:
        return self.start - self.negative_size


class Lines:
    def __init__(self, records: Records, finder: FileFinder) -> None:
        self.records, self.finder = records, finder
        self.source, self._path = cache(self._source), cache(self._find)
        self._passes: Counter[tuple[Origin, int]] = Counter()
        self._nests = {key: list(_nests(spans)) for key, spans in self._spans().items()}
        nests = (nest for each in self._nests.values() for nest in each)
        self._compiled = {nest[1].file for nest in nests if nest[1:] and not nest[0].is_assembler}
        self._changed: set[SourceFile] = set()

    def origin_of(self, line: str) -> Origin | None:
        if not line:
            return None
        file, number, kind, *_ = self.records.lines[line]
        return None if kind else self._origin(file, int(number))

    def statements(self, labels: Iterable[Label]) -> list[Statement]:
        found: list[Statement] = []
        outputs, labels = self._outputs(), list(labels)
        for key, segment in self.records.segments.items():
            if segment.size and (output := outputs.get(segment.output)) is not None:
                found += moved_by_org(list(self._of_segment(key, segment, output)), labels)
        return [
            each._replace(origin=None)
            if self._changed and self._is_from_changed_file(each)
            else each
            for each in found
            if each.address + len(each.data) <= ADDRESS_BITS + 1
        ]

    def _is_from_changed_file(self, statement: Statement) -> bool:
        origins = statement.origin.with_sites() if statement.origin else ()
        return any(each.source in self._changed for each in origins)

    def _spans(self) -> dict[str, list[_Span]]:
        found = defaultdict(list)
        for file, number, kind, depth, spans in self.records.lines.values():
            for key in spans.split("+") if spans else ():
                segment, start, size, data_type = self.records.spans[key]
                place = int(start), -int(size), kind != str(IN_C), int(depth or 0)
                found[segment].append(_Span(*place, file, int(number), bool(data_type)))
        return found

    def _outputs(self) -> dict[str, bytes | None]:
        finder, segments = self.finder, self.records.segments.values()
        names = list(dict.fromkeys(each.output for each in segments if each.output and each.size))
        if finder.image is None or not names:
            return {}
        if finder.is_newer(finder.image):
            finder.warn(f"{finder.image.name} is newer than {finder.path.name}, which may be stale")
        own = finder.image.name.lower()
        main = next((name for name in names if PurePath(name).name.lower() == own), names[0])
        return {name: finder.output(name, is_main=name == main) for name in names}

    def _of_segment(self, key: str, segment: Segment, output: bytes) -> Iterator[Statement]:
        data, done = output[segment.offset : segment.offset + segment.size], 0
        if len(data) < segment.size:
            raise self.finder.stale(f"{PurePath(segment.output).name} should be longer")
        for nest in self._nests.get(key, ()):
            start, end = nest[-1].start, nest[-1].end
            if start < done or end > len(data):
                raise ValueError("a span is out of place")
            origin, is_code = self._describe(nest, data[start:end], segment.start + start)
            if origin:
                if done < start:
                    yield Statement(segment.start + done, data[done:start], None, bank=segment.bank)
                address, done = segment.start + start, end
                yield Statement(address, data[start:end], origin, is_code, key, segment.bank)
        if done < len(data):
            yield Statement(segment.start + done, data[done:], None, bank=segment.bank)

    def _describe(self, nest: list[_Span], data: bytes, address: int) -> tuple[Origin | None, bool]:
        """The line of some bytes, and whether they are an instruction. Checks them against it."""
        outer, inner = nest[0], nest[-1]
        sizes = [each.size for cpu in (WDC, NMOS) if (each := cpu.by_code.get(data[0]))]
        is_code = not inner.is_data and len(data) in sizes
        if not outer.is_assembler:
            if not is_code and not inner.is_data and inner.is_assembler and len(data) <= 3:
                raise self.finder.stale(f"it has a different instruction at ${address:04X}")
            origin = self._origin(outer.file, outer.line)
        elif outer.file in self._compiled:
            return None, False
        else:
            origin = self._within_macros(nest)
            if origin and origin.source is self.source(inner.file) and origin.line == inner.line:
                word = first_word(origin.source.lines[origin.line - 1]).upper()
                is_code = is_code and not word.startswith(".")
                if word in WDC.by_mnemonic and not _is_instruction(data, word):
                    self._blame_mismatch(inner.file, origin, address)
        if origin is None and is_code and not self._is_library(outer.file):
            self.finder.note_unusable(self.records.files[outer.file]["name"])
        return origin, is_code

    def _blame_mismatch(self, file: str, origin: Origin, address: int) -> None:
        """A line and the image differ.

        Blames the source if it was saved since, or else the image.
        """
        fields, path = self.records.files[file], self._path(file)
        if origin.source in self._changed or any(map(_OTHER_CPU.search, origin.source.lines)):
            return
        if path and _has_time(path, fields["mtime"]):
            raise self.finder.stale(f"the instruction at ${address:04X} is not {origin}'s")
        self._changed.add(origin.source)
        self.finder.note_unusable(fields["name"], CHANGED)

    def _within_macros(self, nest: list[_Span]) -> Origin | None:
        """The innermost line, with its chain of calls.

        With no source for a macro, its call's line.
        """
        origin = self._origin(nest[0].file, nest[0].line)
        for span in nest[1:]:
            own = self._origin(span.file, span.line)
            if origin is None or own is None:
                break
            word = first_word(origin.text)
            if word.lower().startswith(".endrep"):
                self._passes[origin, span.line] += span.start == nest[-1].start
                link = Expansion("loop", f"pass {self._passes[origin, span.line]}", origin)
            else:
                link = Expansion("macro", word, origin)
            origin = own._replace(expansion=link)
        return origin

    def _origin(self, file: str, line: int) -> Origin | None:
        source = self.source(file)
        return Origin(source, line, 0) if source and 0 < line <= len(source.lines) else None

    def _is_library(self, file: str) -> bool:
        return all(map(self.records.is_in_library, self.records.files[file]["mod"].split("+")))

    def _source(self, file: str) -> SourceFile | None:
        path = None if file in self._compiled else self._path(file)
        return self.finder.source(path) if path else None

    def _find(self, file: str) -> Path | None:
        """Finds a source of the recorded size.

        If it is a copy, its time may differ from the record.
        """
        fields, finder = self.records.files[file], self.finder

        def fits(path: Path) -> bool:
            is_as_old = _has_time(path, fields["mtime"]) or not finder.is_newer(path)
            return is_as_old and len(finder.files.read_bytes(path)) == int(fields["size"])

        if finder.image is None:
            return None
        if self._is_library(file):
            return finder.find_in_library(fields["name"], fits)
        return finder.find(fields["name"], fits)


def _has_time(path: Path, recorded: str) -> bool:
    return int(path.stat().st_mtime) == int(recorded, 16)


def _is_instruction(data: bytes, mnemonic: str) -> bool:
    """BRK may be written with a byte after it, and NOP with an operand."""
    opcodes = filter(None, (WDC.by_code.get(data[0]), NMOS.by_code.get(data[0])))
    return any(
        each.mnemonic == mnemonic and (each.size == len(data) or mnemonic == "BRK")
        for each in opcodes
    )


def _nests(spans: list[_Span]) -> Iterator[list[_Span]]:
    """For each innermost span, a list of the spans that hold it, ending with itself."""
    nest: list[_Span] = []
    for span in sorted(each for each in spans if each.negative_size):
        if nest and span.start >= nest[-1].end:
            yield nest
            nest = [each for each in nest if span.start < each.end]
        nest.append(span)
    if nest:
        yield nest
