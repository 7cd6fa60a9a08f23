"""Reads the .o and .lib files that ca65 and ar65 make."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

from beamkit_asm.core.caches import Caches
from beamkit_asm.core.job import Job
from beamkit_asm.core.unit import Assertion, Export, ObjectUnit
from beamkit_asm.core.values import Place, Query
from beamkit_asm.diagnostics import Severity, StatementError
from beamkit_asm.dialects.ca65.assembly import Assembly, Import, Layout, Member, Routine
from beamkit_asm.dialects.ca65.data import encode_number, reserve
from beamkit_asm.dialects.ca65.sections import Section, Size
from beamkit_asm.dialects.ca65.values import Operation, Symbol, Value
from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin, SourceFile, text_of

T = TypeVar("T")
_Entry = tuple[str, bytes, list[str]]  # a member's name, its object file and its exports

LIBRARIES_KEPT = 8
OBJECT, LIBRARY = b"Uzna\x11\x00", b"naUz\x0d\x00"  # each with the version of its format
_PARTS = "options files sections imports exports symbols lines strings assertions".split()
_LITERAL, _IMPORT, _SECTION, _BANK = 0x81, 0x82, 0x83, 0x45
_SIGNS = {
    **dict(enumerate("+ - * / .mod | ^ & << >> = <> < > <= >= && || .xor .max .min".split(), 1)),
    0x41: "unary -",
    0x42: "unary ~",
    0x44: "unary !",
    0x48: "unary <",
    0x49: "unary >",
    0x4A: "unary ^",
    0x4C: ".loword",
    0x4D: ".hiword",
    0x50: ".loword",
}
_MASKS = {0x4E: 0xFFFFFF, 0x4F: 0xFFFFFFFF}
_BYTES, _SIGNED, _FILL = 0x00, 0x10, 0x20  # kinds of fragment
_HAS_SIZE, _IS_EXPRESSION, _IS_LABEL = 0x08, 0x10, 0x20  # flags of an export
_OUT_OF_RANGE = "a branch is out of range"


def prebuilt_unit(job: Job, path: Path) -> ObjectUnit[Layout]:
    """The unit for a .o or .lib file that is among the sources."""
    data = job.files.read_bytes(path)
    if not data.startswith(LIBRARY):
        return object_unit(job, str(path), data)
    output, members = Assembly(job), library_members(job, str(path), data)
    return output.object_unit((), {}, output.layout()._replace(members=members))


def object_unit(job: Job, name: str, data: bytes) -> ObjectUnit[Layout]:
    with _checking_format(name):
        return _Object(name, data).unit(job)


def library_members(job: Job, name: str, data: bytes) -> list[Member]:
    members = job.caches.instance(_kept_indexes)(name, data)
    return [
        Member(exports, partial(object_unit, job, member, code), name)
        for member, code, exports in members
    ]


def _kept_indexes(caches: Caches) -> Callable[[str, bytes], list[_Entry]]:
    return lru_cache(LIBRARIES_KEPT)(_index)


def _index(name: str, data: bytes) -> list[_Entry]:
    with _checking_format(name):
        index = _Cursor(data, LIBRARY, 8)
        index.position = index.fixed(4)
        return index.each(lambda: _member(name, index))


def _member(library: str, index: "_Cursor") -> _Entry:
    name = f"{library}({index.string()})"
    index.take(6)  # flags and a date
    start, length = index.fixed(4), index.fixed(4)
    data = index.data[start : start + length]
    return name, data, [export.name for export in _Object(name, data).exports()]


@contextmanager
def _checking_format(name: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, ValueError, RecursionError, StatementError):
        raise KitError(f"{name} is damaged, or is not in the format of cc65 2.19") from None


class _Cursor:
    def __init__(self, data: bytes, signature: bytes, position: int) -> None:
        if not data.startswith(signature):
            raise ValueError
        self.data, self.position = data, position

    def take(self, length: int) -> bytes:
        self.position += length
        if self.position > len(self.data):
            raise IndexError
        return self.data[self.position - length : self.position]

    def fixed(self, length: int, *, signed: bool = False) -> int:
        return int.from_bytes(self.take(length), "little", signed=signed)

    def number(self) -> int:
        """Seven bits to a byte, with the top bit set in all but the last."""
        value = 0
        for shift in range(0, 70, 7):
            byte = self.data[self.position]
            value, self.position = value | (byte & 0x7F) << shift, self.position + 1
            if byte < 0x80:
                return value
        raise ValueError

    def string(self) -> str:
        return text_of(self.take(self.number()))

    def each(self, read: Callable[[], T]) -> list[T]:
        return [read() for _ in range(self.number())]


class _Object(_Cursor):
    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(data, OBJECT, 8)
        self.starts = {part: self.fixed(8) & 0xFFFFFFFF for part in _PARTS}  # then its length
        self.origin = Origin(SourceFile(name, [""]), 1, 0)
        self.strings = self._part("strings", self.string)
        self.imports = self._part("imports", self._import)
        self.sections = [Section("", Size.UNKNOWN) for _ in self._part("sections", self._skip)]
        self.routines: list[Routine] = []

    def unit(self, job: Job) -> ObjectUnit[Layout]:
        output, sections = Assembly(job), iter(self.sections)
        output.origin, output.sections = self.origin, {}
        output.imports = [Import(each.name, self.origin) for each in self.imports]
        self._part("sections", lambda: self._section(output, next(sections)))
        output.exports, output.routines = self.exports(), self.routines
        output.assertions = self._part("assertions", self._assertion)
        symbols = {name: symbol for name, symbol, _ in output.exports}
        return output.object_unit((), symbols, output.layout()._replace(has_source=False))

    def exports(self) -> list[Export]:
        return self._part("exports", self._export)

    def _part(self, name: str, read: Callable[[], T]) -> list[T]:
        self.position = self.starts[name]
        return self.each(read)

    def _skip(self) -> None:
        self.take(self.fixed(4))

    def _skip_lines(self, lists: int = 1) -> None:
        for _ in range(lists):
            self.each(self.number)

    def _name(self) -> str:
        return self.strings[self.number()]

    def _import(self) -> Symbol:
        self.take(1)  # its address size
        symbol = Symbol(self._name(), is_import=True)
        self._skip_lines(2)
        return symbol

    def _export(self) -> Export:
        flags, _ = self.number(), self.take(1)
        tables, name = self.take(flags & 7), self._name()
        self.routines += [Routine(each >> 5, (each & 0x1F) + 1, name) for each in tables]
        value = self._value() if flags & _IS_EXPRESSION else self.fixed(4)
        if flags & _HAS_SIZE:
            self.number()
        self._skip_lines(2)
        symbol = Symbol(name, value=value, origin=self.origin)
        symbol.kind = "label" if flags & _IS_LABEL else "constant"
        return Export(name, symbol, self.origin)

    def _assertion(self) -> Assertion:
        condition, action, message = self._value(), self.number(), self._name()
        severity: Severity = "error" if action & 1 else "warning"
        self._skip_lines()
        return Assertion(condition, severity, message, self.origin)

    def _section(self, output: Assembly, section: Section) -> None:
        self.take(4)
        section.segment, _, _ = self._name(), self.number(), self.number()
        section.alignment, section.size = self.number() or 1, Size(self.fixed(1))
        output.sections[section.segment] = section
        output.enter_section(section)
        self.each(lambda: self._fragment(output))

    def _fragment(self, output: Assembly) -> None:
        kind, width = (first := self.fixed(1)) & 0x38, first & 7
        if kind == _BYTES:
            output.emit(self.take(self.number()))
        elif kind == _FILL:
            output.budget.make(length := self.number())
            reserve(output, length)
        else:
            value, half = self._value(), 1 << 8 * width - 1
            output.emit(bytes(width))
            if kind == _SIGNED:
                fits = Operation(
                    "=", (Operation(">>", (Operation("+", (value, half)), 8 * width)), 0)
                )
                output.assertions.append(Assertion(fits, "error", _OUT_OF_RANGE, self.origin))
            output.defer(
                0, value, partial(encode_number, width, 1, kind == _SIGNED or width == 4), 0
            )
        self._skip_lines()

    def _value(self) -> Value:
        code = self.fixed(1)
        if code == _LITERAL:
            return self.fixed(4, signed=True)
        if code == _IMPORT:
            return self.imports[self.number()]
        if code == _SECTION:
            return Place(self.sections[self.number()], 0)
        left = self._value()
        if code < 0x40:
            return Operation(_SIGNS[code], (left, self._value()))
        self.take(1)  # where a second operand would be
        if code in _MASKS:
            return Operation("&", (left, _MASKS[code]))
        return Query("bank_of", (left,)) if code == _BANK else Operation(_SIGNS[code], (left,))
