"""Reads an ld65 configuration file."""

from bisect import bisect_right
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from beamkit_asm.core.expressions import Apply, Constant, Expression, Name
from beamkit_asm.core.reporter import TOO_DEEP
from beamkit_asm.core.syntax import Grammar, Token
from beamkit_asm.diagnostics import StatementError, suggestion
from beamkit_asm.dialects.ca65.assembly import ROUTINE_KINDS
from beamkit_asm.dialects.ca65.config import OUTPUT, Area, Config, RoutineTable, Segment
from beamkit_asm.dialects.ca65.linker_state import SegmentLinker
from beamkit_asm.dialects.ca65.values import Value, constant_of, operate
from beamkit_asm.source import Origin, SourceFile, bytes_of, text_of

_ATTRIBUTES = {
    "MEMORY": "start size type file define fill fillval bank",
    "SEGMENTS": "load run type define optional align align_load start offset fillval",
    "SYMBOLS": "type value addrsize",
    "FILES": "format",
    "FORMATS": "runad initad import export type os id version",
    "STARTADDRESS": "default",
    "CONDES": "type label count segment order import",
}


class _Builder:
    """A column here counts from the start of the file."""

    def file(self, *items: Any) -> tuple[Any, ...]:
        return items

    block = entry = attribute = file

    def binary(self, left: Expression, sign: Token, right: Expression) -> Expression:
        return Apply(partial(operate, str(sign)), (left, right), left.column, sign.column)

    def prefix(self, sign: Token, value: Expression) -> Expression:
        return Apply(partial(operate, f"unary {sign}"), (value,), sign.column, sign.column)

    def number(self, token: Token) -> Expression:
        base = {"$": 16, "%": 2}.get(token[0], 10)
        return Constant(int(token.lstrip("$%"), base), token.column)

    def name(self, token: Token) -> Expression:
        return Name(str(token), token.column)

    def string(self, token: Token) -> Expression:
        return Constant(bytes_of(token.strip('"')), token.column)


_GRAMMAR = Grammar(Path(__file__).with_name("link_config.lark"), ["file"], _Builder())


class Reader:
    def __init__(
        self, linker: SegmentLinker, source: SourceFile, start: int | None, default: int
    ) -> None:
        """`start` is from -S, and `default` is %S if nothing gives it."""
        self.linker, self.source, self.start, self.default = linker, source, start, default
        self.text = "\n".join(source.lines)
        self.line_starts = [0, *accumulate(len(line) + 1 for line in source.lines)]
        self.config = Config()
        self.attributes: dict[str, Expression] = {}
        self.position = 0  # in the text, of the entry being read
        self.needs_number = False  # the value being read must be constant, so use weak symbols now

    def read(self) -> Config:
        try:
            for block, *entries in _GRAMMAR.parser(self.linker.job.caches)(self.text, "file"):
                for name, *attributes in entries:
                    self._checked_entry(block, name, attributes)
        except StatementError as error:
            self.linker.fail(self._origin(error.column), error.message)
        except RecursionError:
            self.linker.fail(self._origin(self.position), TOO_DEEP)
        return self.config

    def _origin(self, position: int) -> Origin:
        line = bisect_right(self.line_starts, position, hi=len(self.source.lines))
        return Origin(self.source, line, position - self.line_starts[line - 1])

    def _checked_entry(self, block: Token, name: Token, attributes: list[Any]) -> None:
        kind = name.upper() if block.upper() == "FEATURES" else block.upper()
        if kind not in _ATTRIBUTES:
            message = f"'{kind}' is not supported{suggestion(kind, [*_ATTRIBUTES, 'FEATURES'])}"
            raise StatementError(message, block.column)
        self.position, self.attributes = name.column, {}
        for key, value, symbol in attributes:
            if key.lower() not in (known := _ATTRIBUTES[kind].split()):
                message = f"{kind} has no attribute '{key}'{suggestion(key, known)}"
                self.linker.fail(self._origin(key.column), message)
            self.attributes[key.lower()] = value
            if key.lower() == "initad" and symbol:
                area = self._area_name("initad")
                self.config.init_addresses[area] = self.lookup(str(symbol), symbol.column)
            elif symbol or key.lower() == "initad":
                raise StatementError("only initad takes 'AREA: symbol', and it must", key.column)
        try:
            self._entry(kind, str(name))
        except StatementError as error:
            self.linker.fail(self._origin(error.column), error.message)

    def _entry(self, kind: str, name: str) -> None:
        listed = self.config.areas if kind == "MEMORY" else self.config.segments
        if kind in ("MEMORY", "SEGMENTS") and name in listed:
            raise StatementError(f"'{name}' is listed twice", self.position)
        match kind:
            case "MEMORY":
                self.config.areas[name] = self._area(name)
            case "SEGMENTS":
                self.config.segments[name] = self._segment(name)
            case "SYMBOLS":
                self._symbol(name)
            case "STARTADDRESS":
                self.default = self._number("default", 0xFFFFFF) or 0
            case "FILES":
                self._file(name.strip('"'))
            case "FORMATS" if "runad" in self.attributes:
                self.config.run_address = self._value("runad")
            case "CONDES":
                self._table()

    def _file(self, name: str) -> None:
        if all(area.file != name for area in self.config.areas.values()):
            raise StatementError(f"no memory area above has the file '{name}'", self.position)
        if self._word("format", "bin binary atari") == "atari":
            self.config.atari_files.add(name)

    def _table(self) -> None:
        if isinstance(self._required("type"), Name):
            kind = ROUTINE_KINDS.index(self._word("type", " ".join(ROUTINE_KINDS)))
        else:
            kind = self._number("type", 6) or 0
        self.config.tables[kind] = RoutineTable(
            self._name("segment"),
            self._name("label"),
            self._name("count") if "count" in self.attributes else "",
            self._name("import") if "import" in self.attributes else "",
            self._word("order", "increasing decreasing") == "decreasing",
        )

    def _area(self, name: str) -> Area:
        file = self.attributes.get("file", Constant(OUTPUT.encode(), 0))
        if not (isinstance(file, Constant) and isinstance(file.value, bytes)):
            raise StatementError("expected %O or a name in quotes", file.column)
        return Area(
            name,
            self._value("start"),
            self._value("size"),
            text_of(file.value),
            self._flag("fill"),
            self._number("fillval", 0xFF) or 0,
            self._flag("define"),
            self._number("bank", 2**32),
            self._origin(self.position),
        )

    def _segment(self, name: str) -> Segment:
        load, kind = self._area_name("load"), self._word("type", "ro rw bss zp overwrite")
        ways = [key for key in ("align", "offset", "start") if key in self.attributes]
        if len(ways) > 1:
            raise StatementError(
                f"a segment cannot have both {ways[0]} and {ways[1]}", self.position
            )
        if kind == "overwrite" and ways in ([], ["align"]):
            raise StatementError(
                "a segment that overwrites needs a start or an offset", self.position
            )
        return Segment(
            name,
            load,
            self._area_name("run") if "run" in self.attributes else load,
            kind not in ("bss", "zp"),
            self._flag("define"),
            self._number("align", 0x10000) or 1,
            self._number("align_load", 0x10000) or 1,
            self._number("start", 0xFFFFFF),
            self._number("offset", 0xFFFFFF),
            self._number("fillval", 0xFF),
            self._origin(self.position),
            kind == "overwrite",
        )

    def _symbol(self, name: str) -> None:
        kind, origin = self._word("type", "export import weak"), self._origin(self.position)
        if kind == "import":
            self.lookup(name, self.position)
        elif kind == "weak":
            self.config.weak.setdefault(name, (self._value("value"), origin))
        elif name not in self.linker.exports:
            self.linker.provide(name, self._value("value"), origin)
        else:
            message = f"'{name}' is also exported from {self.linker.exports[name][1].origin}"
            raise StatementError(message, self.position)

    def lookup(self, name: str, column: int) -> Value:
        if name == "%S":
            return self.default if self.start is None else self.start
        export = self.linker.exports.get(name)
        if self.needs_number and not export and name in self.config.weak:
            return self.config.weak[name][0]
        number = constant_of(export[1].value) if export else None
        return self.linker.require(name, self._origin(column)) if number is None else number

    def _required(self, key: str) -> Expression:
        if key not in self.attributes:
            raise StatementError(f"this needs a '{key}' attribute", self.position)
        return self.attributes[key]

    def _value(self, key: str, *, needs_number: bool = False) -> Value:
        self.needs_number = needs_number
        value: Value | bytes = self._required(key).evaluate(self)
        if isinstance(value, bytes):
            raise StatementError("expected a number", self.attributes[key].column)
        return value

    def _number(self, key: str, most: int) -> int | None:
        if key not in self.attributes:
            return None
        number = constant_of(self._value(key, needs_number=True))
        if number is None or not 0 <= number <= most:
            message = f"'{key}' must be a constant from 0 to ${most:X}"
            raise StatementError(message, self.attributes[key].column)
        return number

    def _word(self, key: str, words: str) -> str:
        """The first of `words` is the default."""
        value = self.attributes.get(key, Name(words.split()[0], 0))
        written = value.name.lower() if isinstance(value, Name) else ""
        if written not in words.split():
            message = f"{key} '{written}' is not supported; there are: {words}"
            raise StatementError(message, value.column)
        return written

    def _flag(self, key: str) -> bool:
        return self._word(key, "no yes false true") in ("yes", "true")

    def _name(self, key: str) -> str:
        if not isinstance(value := self._required(key), Name):
            raise StatementError("expected a name", value.column)
        return value.name

    def _area_name(self, key: str) -> str:
        name, value = self._name(key), self.attributes[key]
        if name not in self.config.areas:
            hint = self.linker.suggest(name, self.config.areas)
            raise StatementError(f"no memory area is called '{name}'{hint}", value.column)
        return name
