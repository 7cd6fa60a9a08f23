"""Decides which line comes next: includes, macros and repeats."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import dropwhile

from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.budget import check_line, check_nesting
from beamkit_asm.dialects.ca65.data import find_file
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.packages import PACKAGES
from beamkit_asm.dialects.ca65.substitution import with_arguments, with_defines
from beamkit_asm.dialects.ca65.syntax import unexpected
from beamkit_asm.dialects.ca65.tokens import Token, Tokens, number, scan, split_list
from beamkit_asm.dialects.ca65.unit import LOCAL_MARK, Line, Macro, Unit
from beamkit_asm.errors import KitError
from beamkit_asm.source import Expansion, Origin, SourceFile

Lines = Generator[Line, None, None]

_EXITS = (".exitmacro", ".end")
_TOKEN_COST = 4  # in characters


@dataclass
class Frame:
    """A file, a macro call or a repeat that is being read."""

    lines: Lines
    expansion: Expansion | None
    conditions: int  # how many were open at its start
    arguments: dict[str, Tokens] = field(default_factory=dict)
    given: int | None = None  # how many arguments, if it is a macro call


class Reader:
    def __init__(self, unit: Unit) -> None:
        self.unit, self.build = unit, unit.build
        self.frames: list[Frame] = []
        self.packages: set[str] = set()
        self.controls: dict[str, Callable[[Tokens], None]] = {
            ".macro": self._define_macro,
            ".delmacro": lambda rest: self._forget(unit.macros, rest),
            ".exitmacro": self._exit_macro,
            ".local": self._local,
            ".define": self._define,
            ".undefine": lambda rest: self._forget(unit.defines, rest),
            ".repeat": self._repeat,
            ".include": self._include,
            ".macpack": self._package,
            ".end": lambda _: self._leave(0),
        }

    def lines(self, source: SourceFile) -> Iterator[Line]:
        self.frames.append(Frame(self._read(source), None, 0))
        while self.frames:
            if line := self._next_line():
                yield line
            else:
                self.frames.pop()

    def _leave(self, depth: int) -> None:
        while len(self.frames) > depth:
            self.frames.pop().lines.close()

    def _read(self, source: SourceFile) -> Lines:
        held: list[Token] = []
        first, comment = 0, None
        for line, text in enumerate(source.lines, 1):
            if comment and "*/" not in text:
                continue
            tokens = scan(text, self.unit.features, text.index("*/") + 2 if comment else 0)
            first, last, comment = first if held else line, tokens[-1].kind if tokens else "", None
            if last == "comment":
                comment = Origin(source, line, tokens[-1].column)
            if comment or (last == "\\" and "line_continuations" in self.unit.features):
                held += tokens[:-1]
                self.build.origin = Origin(source, first, 0)
                check_line(len(held))
            elif held or tokens:
                yield Line(source, first, [*held, *tokens] if held else tokens)
                held = []
        if comment:
            self.build.fail(comment, "this comment is never ended")
        if held:
            yield Line(source, first, held)

    def _next_line(self) -> Line | None:
        frame = self.frames[-1]
        line = next(frame.lines, None)
        if line is None:
            return None
        self.build.origin = Origin(line.source, line.number, 0, frame.expansion)
        if frame.arguments or frame.given is not None:
            line = line._replace(tokens=with_arguments(line.tokens, frame.arguments, frame.given))
        self.build.budget.spend(_TOKEN_COST * len(line.tokens))
        return line

    def _push(self, lines: Lines, description: str) -> Frame:
        check_nesting(len(self.frames), self.unit.column)
        expansion = Expansion(description, self.unit.here())
        self.frames.append(Frame(lines, expansion, len(self.unit.branches.open)))
        return self.frames[-1]

    def _names(self, tokens: Tokens, kinds: tuple[str, ...] = ("name",)) -> list[str]:
        names = []
        for item in split_list(tokens):
            if not item:
                raise StatementError("expected a name", self.unit.column)
            if item[0].kind not in kinds or item[1:]:
                raise unexpected(item, int(item[0].kind in kinds))
            names.append(item[0].text)
        return names

    def _name(self, tokens: Tokens) -> str:
        names = self._names(tokens)
        if len(names) != 1:
            raise StatementError("expected one name", self.unit.column)
        return names[0]

    def _body(self, opening: str, closing: str) -> list[Line]:
        origin, depth, lines = self.build.origin, 1, []
        while line := self._next_line():
            kinds = [token.kind for token in line.tokens]
            depth += (opening in kinds) - (closing in kinds)
            check_nesting(depth)
            if depth == 0:
                if before := line.tokens[: kinds.index(closing)]:
                    lines.append(line._replace(tokens=before))
                break
            lines.append(line)
        self.build.origin = origin
        if depth:
            raise StatementError(f"this {opening} has no {closing}", self.unit.column)
        return lines

    def _define_macro(self, rest: Tokens) -> None:
        unit, body = self.unit, self._body(".macro", ".endmacro")
        name = self._name(rest[:1])
        if name in unit.macros:
            raise StatementError(f"there is already a macro called '{name}'", rest[0].column)
        if unit.processor.mnemonic(name) and "ubiquitous_idents" not in unit.features:
            raise StatementError(f"'{name}' is an instruction", rest[0].column)
        body = [line._replace(tokens=with_defines(unit, line.tokens)) for line in body]
        unit.macros[name] = Macro(self._names(rest[1:]), body, _declared_local(body))

    def call(self, name: Token, rest: Tokens) -> None:
        macro, arguments = self.unit.macros[name.text], split_list(rest)
        if len(arguments) > len(macro.parameters):
            most = count(len(macro.parameters), "argument")
            raise StatementError(f"{name.text} takes at most {most}", name.column)
        self.build.budget.call(
            is_in_macro=any(each.given is not None for each in reversed(self.frames))
        )
        frame = self._push((line for line in macro.body), f"in macro {name.text}")
        frame.arguments = dict.fromkeys(macro.parameters, ())
        frame.arguments.update(zip(macro.parameters, arguments, strict=False))
        frame.given = len(arguments)
        frame.arguments = self._own_names(macro) | frame.arguments

    def _own_names(self, macro: Macro) -> dict[str, Tokens]:
        self.build.local_groups += 1
        return {
            token.text: [token._replace(text=f"{token.text}{LOCAL_MARK}{self.build.local_groups}")]
            for token in macro.local_names
        }

    def _innermost_call(self, keyword: str) -> int:
        for index in reversed(range(len(self.frames))):
            if self.frames[index].given is not None:
                return index
        raise StatementError(f"{keyword} is only for use in a macro", self.unit.column)

    def _exit_macro(self, _: Tokens) -> None:
        index = self._innermost_call(".exitmacro")
        del self.unit.branches.open[self.frames[index].conditions :]
        self._leave(index)

    def _local(self, rest: Tokens) -> None:
        """The call has already given these their own names."""
        self._innermost_call(".local")
        self._names(rest, ("name", "cheap"))

    def _define(self, rest: Tokens) -> None:
        name, body, parameters = self._name(rest[:1]), rest[1:], []
        if name in self.unit.defines:
            raise StatementError(f"'{name}' is already a .define", rest[0].column)
        if body and body[0].kind == "(":
            kinds = [token.kind for token in body]
            end = kinds.index(")") if ")" in kinds else 0
            if not end or not set(kinds[1:end]) <= {"name", ","}:
                message = "parentheses after the name of a .define hold its parameters' names"
                raise StatementError(message, body[0].column)
            parameters, body = self._names(body[1:end]), body[end + 1 :]
        origin = self.unit.here()
        self.build.note_definition(name)
        self.unit.defines[name] = Macro(parameters, [Line(origin.source, origin.line, body)])

    def _forget(self, table: dict[str, Macro], rest: Tokens) -> None:
        name = self._name(rest)
        if table.pop(name, None) is None:
            raise StatementError(
                f"no macro is called '{name}'{self.build.suggest(name, table)}", rest[0].column
            )

    def _repeat(self, rest: Tokens) -> None:
        body = self._body(".repeat", ".endrepeat")
        has_counter = len(rest) > 2 and rest[-2].kind == "," and rest[-1].kind == "name"
        evaluator = Evaluator(self.unit, rest[:-2] if has_counter else rest)
        times = evaluator.constant(evaluator.only(), 0, 2**31)
        may_exit = any(token.kind in _EXITS for line in body for token in line.tokens)
        site, indexes = self.unit.here(), self.build.budget.passes(times, may_end_early=may_exit)

        def passes() -> Lines:
            with closing(indexes):
                for index in indexes:
                    frame.expansion = Expansion(f"in pass {index + 1} of .repeat", site)
                    if has_counter:
                        frame.arguments[rest[-1].text] = [number(index, 0)]
                    yield from body
                    self.build.origin = site

        frame = self._push(passes(), "in .repeat")

    def _include(self, rest: Tokens) -> None:
        evaluator = Evaluator(self.unit, rest)
        try:
            source = self.build.files.read_code(find_file(evaluator, evaluator.only()))
        except KitError as error:
            raise StatementError(str(error), rest[0].column) from None
        self._push(self._read(self.build.sources.setdefault(source.name, source)), "included here")

    def _package(self, rest: Tokens) -> None:
        name = self._name(rest).lower()
        if name not in PACKAGES:
            message = f"the package '{name}' is not supported; there are {', '.join(PACKAGES)}"
            raise StatementError(message, rest[0].column)
        if name not in self.packages:
            self.packages.add(name)
            source = SourceFile(f"<{name}>", PACKAGES[name].splitlines())
            self._push(self._read(source), "included here")


def _declared_local(body: list[Line]) -> Tokens:
    """A .local holds for the whole of its macro, even above it or from a skipped block."""
    lists = (dropwhile(lambda token: token.kind != ".local", line.tokens) for line in body)
    return [token for tokens in lists for token in tokens if token.kind in ("name", "cheap")]
