"""Decides which lines are assembled: includes, macros, repeats and conditionals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from asm.diagnostics import LimitError, StatementError, count, suggestion
from asm.dialects.ca65 import conditions, functions, records
from asm.dialects.ca65.directives import DIRECTIVES, UNSUPPORTED, find_file, set_origin
from asm.dialects.ca65.evaluator import Evaluator
from asm.dialects.ca65.instructions import assemble_instruction
from asm.dialects.ca65.packages import PACKAGES
from asm.dialects.ca65.processors import PROCESSORS
from asm.dialects.ca65.substitution import with_arguments, with_defines, with_functions
from asm.dialects.ca65.syntax import unexpected
from asm.dialects.ca65.tokens import Token, Tokens, number, scan, split_list
from asm.dialects.ca65.unit import LOCAL_MARK, Line, Macro, Unit
from asm.errors import KitError
from asm.limits import MAX_NESTING
from asm.source import Expansion, Origin, SourceFile

_ASSIGNMENTS = ("=", ":=", ".set")
_OTHER_KEYWORDS = (".endmacro", ".endrepeat", ".endstruct", ".endunion", ".endenum")


@dataclass
class Frame:
    """A file, a macro call or a repeat that is being read."""

    lines: Iterator[Line]
    expansion: Expansion | None
    conditions: int  # how many were open at its start
    arguments: dict[str, Tokens] = field(default_factory=dict)
    given: int | None = None  # how many arguments, if it is a macro call


class Expander:
    def __init__(self, unit: Unit) -> None:
        self.unit, self.build = unit, unit.build
        self.frames: list[Frame] = []
        self.conditions = conditions.Conditions(unit)
        self.records = records.Records(unit)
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
            ".end": lambda _: self.frames.clear(),
        }
        self.keywords = {*self.controls, *DIRECTIVES, *conditions.KEYWORDS, *records.KEYWORDS}

    def run(self, source: SourceFile) -> None:
        self.frames.append(Frame(self._read(source), None, 0))
        while self.frames:
            try:
                if line := self._next_line():
                    self._line(line.tokens)
                else:
                    self.frames.pop()
            except LimitError:
                raise
            except StatementError as error:
                self.build.report(error)
            except RecursionError:
                self.build.note("error", "this expression is nested too deeply", self.unit.column)

    def finish(self) -> None:
        for condition in self.conditions.open:
            self.build.fail(condition.origin, "this .if has no .endif")
        for record in self.records.open:
            self.build.fail(record.origin, f"this {record.keyword} is never ended")
        self.unit.finish()

    def _read(self, source: SourceFile) -> Iterator[Line]:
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
            return line._replace(tokens=with_arguments(line.tokens, frame.arguments, frame.given))
        return line

    def _push(self, lines: Iterator[Line], description: str) -> Frame:
        if len(self.frames) > MAX_NESTING:
            message = f"macros and includes are nested more than {MAX_NESTING} deep"
            raise LimitError(message, self.unit.column)
        expansion = Expansion(description, self.unit.here())
        self.frames.append(Frame(lines, expansion, len(self.conditions.open)))
        return self.frames[-1]

    def _expanded(self, tokens: Tokens) -> Tokens:
        if "leading_dot_in_identifiers" in self.unit.features:
            tokens = [self._dotted_name(token) for token in tokens]
        tokens = with_defines(self.unit, tokens)
        # The body of a .define keeps its functions until it is used.
        if tokens and tokens[0].kind == ".define" and tokens[1:] and tokens[1].kind == "name":
            return tokens
        return with_functions(self.unit, tokens)

    def _dotted_name(self, token: Token) -> Token:
        known = (self.keywords, functions.NAMES, _OTHER_KEYWORDS, _ASSIGNMENTS, UNSUPPORTED)
        if token.kind[0] == "." and not any(token.kind in each for each in known):
            return token._replace(kind="name")
        return token

    def _line(self, tokens: Tokens) -> None:
        if not tokens:
            return
        self.unit.column = tokens[0].column
        if tokens[0].kind in conditions.KEYWORDS:
            self.conditions.follow(
                tokens[0], lambda: Evaluator(self.unit, self._expanded(tokens[1:]))
            )
        elif not self.conditions.skipping and (expanded := self._expanded(tokens)):
            if self.records.open and not self._is_call(expanded[0]):
                self.records.line(expanded)
            else:
                self._labelled(expanded)

    def _is_call(self, token: Token) -> bool:
        return token.kind == "name" and token.text in self.unit.macros

    def _labelled(self, tokens: Tokens) -> None:
        unit, first = self.unit, tokens[0]
        following = tokens[1].kind if tokens[1:] else ""
        if first.kind == ":":
            unit.define_unnamed()
            self._statement(tokens[1:])
        elif first.kind in ("name", "cheap") and (following == ":" or self._is_bare_label(tokens)):
            self._label(first, tokens[2 if following == ":" else 1 :])
        else:
            self._statement(tokens)

    def _label(self, name: Token, rest: Tokens) -> None:
        unit, section, start, symbol = self.unit, self.unit.section, self.unit.section.length, None
        try:
            symbol = unit.define(name, unit.counter, is_label=True)
        except StatementError as error:
            self.build.report(error)
        self._statement(rest)
        if symbol:
            symbol.length = section.length - start

    def _is_operation(self, token: Token) -> bool:
        return self._is_call(token) or self.unit.processor.mnemonic(token.text) is not None

    def _is_bare_label(self, tokens: Tokens) -> bool:
        return (
            "labels_without_colons" in self.unit.features
            and tokens[0].column == 0
            and not self._is_operation(tokens[0])
            and not (tokens[1:] and tokens[1].kind in (*_ASSIGNMENTS, "::"))
        )

    def _statement(self, tokens: Tokens) -> None:
        if not tokens:
            return
        unit, first, rest = self.unit, tokens[0], tokens[1:]
        unit.column = first.column
        if first.kind in DIRECTIVES:
            DIRECTIVES[first.kind](Evaluator(unit, rest))
        elif first.kind in self.controls:
            self.controls[first.kind](rest)
        elif first.kind in conditions.KEYWORDS:
            self.conditions.follow(first, lambda: Evaluator(unit, rest))
        elif first.kind in records.KEYWORDS:
            self.records.begin(first.kind, rest)
        elif self._is_call(first):
            self._call(first, rest)
        elif rest and rest[0].kind in (*_ASSIGNMENTS, "::"):
            self._operation_or_assignment(tokens)
        else:
            self._instruction(tokens)

    def _operation_or_assignment(self, tokens: Tokens) -> None:
        unit, first, sign = self.unit, tokens[0], tokens[1].kind
        evaluator = Evaluator(unit, tokens[2:])
        if first.kind == "*" and sign == "=":
            if "pc_assignment" not in unit.features:
                raise StatementError("use .org, or .feature pc_assignment", first.column)
            set_origin(evaluator, evaluator.only())
        elif sign == "::" or first.kind not in ("name", "cheap"):
            self._instruction(tokens)
        else:
            value = evaluator.value(evaluator.only())
            unit.define(first, value, is_label=sign == ":=", is_variable=sign == ".set")

    def _instruction(self, tokens: Tokens) -> None:
        unit, first = self.unit, tokens[0]
        mnemonic = unit.processor.mnemonic(first.text) if first.kind == "name" else None
        if mnemonic is None:
            raise self._unknown(tokens)
        assemble_instruction(Evaluator(unit, tokens[1:]), first.text, mnemonic)

    def _unknown(self, tokens: Tokens) -> StatementError:
        kind, text, column, _ = tokens[0]
        others = [each.name for each in PROCESSORS.values() if each.mnemonic(text)]
        if kind in UNSUPPORTED:
            message = f"{kind} is not supported: {UNSUPPORTED[kind]}"
        elif kind in _OTHER_KEYWORDS:
            message = f"there is no .{kind[4:]} to end here"
        elif kind[0] == ".":
            message = f"unknown directive '{text}'{suggestion(kind, self.keywords)}"
        elif kind not in ("name", "cheap"):
            return unexpected(tokens, 0)
        elif others:
            message = f'{text} needs .setcpu "{others[0]}"; this is a {self.unit.processor.name}'
        else:
            known = [
                *map(str.lower, self.unit.processor.instructions.by_mnemonic),
                *self.unit.macros,
            ]
            hint = suggestion(text, known) or ("; a label needs a ':'" if column == 0 else "")
            message = f"unknown instruction or macro '{text}'{hint}"
        return StatementError(message, column)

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
        unit.macros[name] = Macro(self._names(rest[1:]), body)

    def _call(self, name: Token, rest: Tokens) -> None:
        macro, arguments = self.unit.macros[name.text], split_list(rest)
        if len(arguments) > len(macro.parameters):
            most = count(len(macro.parameters), "argument")
            raise StatementError(f"{name.text} takes at most {most}", name.column)
        self.build.count_iterations(1, name.column)
        frame = self._push(iter(macro.body), f"in macro {name.text}")
        frame.arguments = dict.fromkeys(macro.parameters, ())
        frame.arguments.update(zip(macro.parameters, arguments, strict=False))
        frame.given = len(arguments)

    def _innermost_call(self, keyword: str) -> int:
        for index in reversed(range(len(self.frames))):
            if self.frames[index].given is not None:
                return index
        raise StatementError(f"{keyword} is only for use in a macro", self.unit.column)

    def _exit_macro(self, _: Tokens) -> None:
        index = self._innermost_call(".exitmacro")
        del self.conditions.open[self.frames[index].conditions :]
        del self.frames[index:]

    def _local(self, rest: Tokens) -> None:
        frames = self.frames[self._innermost_call(".local") :]
        self._names(rest, ("name", "cheap"))
        self.build.count_iterations(1, self.unit.column)
        for token in rest[::2]:
            unique = token._replace(text=f"{token.text}{LOCAL_MARK}{self.build.iterations}")
            for frame in frames:
                frame.arguments[token.text] = [unique]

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
        self.unit.defines[name] = Macro(parameters, [Line(origin.source, origin.line, body)])

    def _forget(self, table: dict[str, Macro], rest: Tokens) -> None:
        name = self._name(rest)
        if table.pop(name, None) is None:
            raise StatementError(
                f"no macro is called '{name}'{suggestion(name, table)}", rest[0].column
            )

    def _repeat(self, rest: Tokens) -> None:
        body = self._body(".repeat", ".endrepeat")
        has_counter = len(rest) > 2 and rest[-2].kind == "," and rest[-1].kind == "name"
        evaluator = Evaluator(self.unit, rest[:-2] if has_counter else rest)
        times = evaluator.constant(evaluator.only(), 0, 2**31)
        self.build.count_iterations(times, self.unit.column)
        site = self.unit.here()

        def passes() -> Iterator[Line]:
            for index in range(times):
                frame.expansion = Expansion(f"in pass {index + 1} of .repeat", site)
                if has_counter:
                    frame.arguments[rest[-1].text] = [number(index, 0)]
                yield from body

        frame = self._push(passes(), "in .repeat")

    def _include(self, rest: Tokens) -> None:
        evaluator = Evaluator(self.unit, rest)
        try:
            source = self.build.files.read_code(find_file(evaluator, evaluator.only()))
        except KitError as error:
            raise StatementError(str(error), rest[0].column) from None
        self.build.count_iterations(1, self.unit.column)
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
