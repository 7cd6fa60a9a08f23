"""Decides which line comes next, and what it says: conditions, loops, macros and includes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from asm.diagnostics import LimitError, StatementError
from asm.dialects.rgbds import directives, layout, statements
from asm.dialects.rgbds.hints import why_unknown
from asm.dialects.rgbds.lines import (
    BLOCK_KEYWORDS,
    RAW_STRING,
    STRING,
    Line,
    Script,
    lines_of,
)
from asm.dialects.rgbds.strings import text_of
from asm.dialects.rgbds.substitution import (
    Arguments,
    Substitution,
    expand_constants,
    split_arguments,
)
from asm.dialects.rgbds.syntax import parse
from asm.dialects.rgbds.unit import Unit
from asm.dialects.rgbds.values import signed, symbol_name
from asm.expressions import Expression
from asm.limits import MAX_ITERATIONS, MAX_NESTING
from asm.parser import check_arguments
from asm.source import Expansion, Library, Origin

_HEAD = re.compile(r"[ \t]*(?:(#?[A-Za-z_.][A-Za-z0-9_#$@.]*)(::?|\?)?|(:))")
_SEPARATOR = re.compile(rf"{RAW_STRING}|{STRING}|(::)")


@dataclass
class Macro:
    script: Script
    start: int
    end: int


@dataclass
class Loop:
    variable: str | None
    values: range
    done: int
    body: int
    site: Origin


@dataclass
class Frame:
    """A file, a macro's body or a loop's, and how far it has run."""

    script: Script
    index: int
    end: int
    expansion: Expansion | None
    arguments: Arguments | None
    unique: list[str] | None  # what \@ stands for, once it has been asked
    loop: Loop | None = None
    conditions: list[Origin] = field(default_factory=list)  # the IFs that are open


class Expander:
    def __init__(self, unit: Unit, library: Library[Script]) -> None:
        self.unit = unit
        self.linker = unit.linker
        self.library = library
        self.frames: list[Frame] = []
        self.unique_ids = 0
        unit.argument_count = self.argument_count

    def run(self, scripts: Sequence[Script]) -> None:
        self.frames += [Frame(each, 0, len(each.lines), None, None, None) for each in scripts][::-1]
        while self.frames:
            frame = self.frames[-1]
            if frame.index >= frame.end:
                self.end_frame(frame)
                continue
            frame.index += 1
            self.guarded(self.execute, frame.script.lines[frame.index - 1])
        layout.end_section(self.unit)
        for name, origin in self.unit.exported:
            self.linker.origin = origin
            if symbol := self.unit.symbols.get(name):
                self.guarded(self.linker.export, name, symbol)

    def guarded(self, action: Callable[..., None], *arguments: object) -> None:
        try:
            action(*arguments)
        except LimitError:
            raise
        except StatementError as error:
            self.linker.report(error)
        except RecursionError:
            raise LimitError("this expression is too long or too deeply nested") from None

    def argument_count(self) -> int | None:
        arguments = self.frames[-1].arguments if self.frames else None
        return arguments.count if arguments else None

    def unique(self) -> str:
        holder = self.frames[-1].unique
        if holder is None:
            raise StatementError("\\@ has no meaning outside a macro or a loop")
        if not holder:
            self.unique_ids += 1
            holder.append(f"_u{self.unique_ids}")
        return holder[0]

    def point_at(self, line: Line, column: int) -> Origin:
        frame = self.frames[-1]
        self.linker.origin = Origin(frame.script.source, line.number, column, frame.expansion)
        return self.linker.origin

    def expanded(self, line: Line) -> tuple[str, Substitution]:
        self.point_at(line, line.margin)
        substitution = Substitution(self.unit, self.frames[-1].arguments, self.unique)
        return substitution.apply(line.text), substitution

    def execute(self, line: Line) -> None:
        if line.keyword:
            self.block_keyword(line)
            return
        text, substitution = self.expanded(line)
        if text.count("\n") > line.text.count("\n"):
            self.push_text(text, line)
            return
        head = _HEAD.match(text)
        if head and self.is_label(head):
            self.guarded(self.label, head)
            text = text[head.end() :].rjust(len(text))
            head = _HEAD.match(text)
        if not (head and head[1] and head[1].removeprefix("#") in self.unit.macros):
            before, text = text, expand_constants(text, substitution)
            if text != before and self.starts_afresh(text, before):
                self.push_text(text, line)
                return
        self.run_statements(text, line, exact=line.text.endswith(text.lstrip()))

    def is_label(self, head: re.Match[str]) -> bool:
        name, mark, anonymous = head.groups()
        if anonymous or name in self.unit.strings or name.upper() in _ALL_KEYWORDS:
            return bool(anonymous)
        return "." in name or (mark or "").startswith(":")

    def starts_afresh(self, text: str, before: str) -> bool:
        """Whether string constants have made labels, blocks or more lines of this one."""
        head = _HEAD.match(before)
        return "\n" in text or ";" in text or bool(head and head[1] in self.unit.strings)

    def label(self, head: re.Match[str]) -> None:
        name = self.unit.define_label(symbol_name(head[1] or ""))
        if head[2] == "::" or (self.unit.exports_labels and head[1]):
            self.unit.exported.append((name, self.linker.origin))

    def run_statements(self, text: str, line: Line, exact: bool) -> None:
        """Columns are worth showing only while the text is `exact`ly as it was written."""
        start = 0
        while statement := text[start:].strip(" \t"):
            column = text.index(statement, start)
            self.point_at(line, column + len(line.text) - len(text) if exact else line.margin)
            try:
                start = column + self.statement(statement)
            except StatementError as error:
                error.column *= exact
                raise

    def statement(self, text: str) -> int:
        """Run the first statement of `text`, and give the length of it and its separator."""
        head = _HEAD.match(text)
        word = head[1] if head and head[1] else ""
        keyword = word.upper()
        if keyword in _STEERING:
            arguments = parse(text, len(word) + text.startswith("?", len(word)), "arguments")
            check_arguments(keyword, _STEERING[keyword], len(arguments))
            _STEERING[keyword](self, *arguments)
        elif keyword in statements.KEYWORDS:
            ends = (match.start() for match in _SEPARATOR.finditer(text) if match[1])
            end = next(ends, len(text)) if "::" in text else len(text)
            statements.run(self.unit, keyword, text[:end].rstrip(" \t"), len(word))
            return end + 2
        else:
            self.call_macro(word.removeprefix("#"), text[len(word) :].removeprefix("?"))
        return len(text)

    def call_macro(self, name: str, rest: str) -> None:
        macro = self.unit.macros.get(name)
        if not isinstance(macro, Macro):
            known = [*map(str.lower, _ALL_KEYWORDS), *self.unit.macros]
            raise StatementError(why_unknown(name, rest, known))
        assert self.linker.origin
        self.count_iteration()
        expansion = Expansion(f"in macro {name}", self.linker.origin)
        self.push(
            Frame(
                macro.script,
                macro.start,
                macro.end,
                expansion,
                Arguments(split_arguments(rest)),
                [],
            )
        )

    def push(self, frame: Frame) -> None:
        if len(self.frames) >= MAX_NESTING:
            raise LimitError(f"macros, loops and includes may nest only {MAX_NESTING} deep")
        self.frames.append(frame)

    def push_script(self, script: Script, expansion: Expansion | None) -> None:
        outer = self.frames[-1]
        self.push(Frame(script, 0, len(script.lines), expansion, outer.arguments, outer.unique))

    def push_text(self, text: str, line: Line) -> None:
        outer = self.frames[-1]
        self.push_script(
            Script(outer.script.source, lines_of(text, line.number, numbered=False)),
            outer.expansion,
        )

    def end_frame(self, frame: Frame) -> None:
        for self.linker.origin in frame.conditions:
            self.linker.report(StatementError("this IF has no ENDC"))
        frame.conditions.clear()
        if frame.loop:
            frame.loop.done += 1
            self.iterate(frame, frame.loop)
        else:
            self.frames.pop()

    def count_iteration(self) -> None:
        self.linker.iterations += 1
        if self.linker.iterations > MAX_ITERATIONS:
            raise LimitError(f"loops and macros may run only {MAX_ITERATIONS:,} times in all")

    def block_arguments(self, line: Line) -> Sequence[Expression]:
        text, substitution = self.expanded(line)
        text = expand_constants(text, substitution).strip(" \t")
        start = len(line.keyword)
        return parse(text, start + text.startswith("?", start), "arguments")  # type: ignore[no-any-return]

    def block_keyword(self, line: Line) -> None:
        frame = self.frames[-1]
        origin, index = self.point_at(line, line.margin), frame.index - 1
        if line.keyword == "IF":
            frame.conditions.append(origin)
            self.choose_branch(frame, index)
        elif line.keyword in ("ELIF", "ELSE", "ENDC") and frame.conditions:
            self.leave_condition(frame, index)
        elif line.keyword in _BLOCKS:
            self.open_block(frame, index)
        else:
            raise StatementError(f"this {line.keyword} has no block to belong to")

    def leave_condition(self, frame: Frame, index: int) -> None:
        while index < frame.end and frame.script.lines[index].keyword != "ENDC":
            self.check_branch(frame, index)
            index = frame.script.partner(index)
        frame.index = index + 1
        if index < frame.end:
            self.require_alone(frame.script.lines[index])
            frame.conditions.pop()

    def open_block(self, frame: Frame, index: int) -> None:
        line, end = frame.script.lines[index], frame.script.partner(index)
        frame.index = end + 1
        closer = "ENDM" if line.keyword == "MACRO" else "ENDR"
        if end >= frame.end:
            raise StatementError(f"this {line.keyword} has no {closer}")
        if closer == "ENDM" and any(
            each.keyword == "MACRO" for each in frame.script.lines[index + 1 : end]
        ):
            self.linker.warn("this MACRO has no ENDM before the next MACRO")
        self.require_alone(frame.script.lines[end])
        arguments = self.block_arguments(line)
        body = Macro(frame.script, index + 1, end)
        handler = _BLOCKS[line.keyword]
        check_arguments(line.keyword, _without_body(handler), len(arguments))
        handler(self, body, *arguments)

    def check_branch(self, frame: Frame, index: int) -> None:
        lines = frame.script.lines
        if lines[index].keyword == "ELSE":
            self.require_alone(lines[index])
            after = frame.script.partner(index)
            if after < frame.end and lines[after].keyword != "ENDC":
                self.point_at(lines[after], lines[after].margin)
                self.linker.report(StatementError(f"this {lines[after].keyword} follows an ELSE"))

    def require_alone(self, line: Line) -> None:
        """What follows such a keyword would be lost without a word."""
        if line.text[line.margin :].upper() != line.keyword:
            self.point_at(line, line.margin)
            hint = "; ELSE IF is written ELIF" if line.keyword == "ELSE" else ""
            self.linker.report(StatementError(f"{line.keyword} must be alone on its line{hint}"))

    def choose_branch(self, frame: Frame, index: int) -> None:
        lines = frame.script.lines
        while index < frame.end and lines[index].keyword in ("IF", "ELIF"):
            frame.index = frame.script.partner(index)  # where to go on if the condition is faulty
            arguments = self.block_arguments(lines[index])
            if len(arguments) != 1:
                raise StatementError(f"{lines[index].keyword} takes 1 argument")
            if self.unit.evaluate_constant(arguments[0]):
                break
            index = frame.index
        if index < frame.end:
            self.check_branch(frame, index)
        frame.index = index + (index < frame.end and lines[index].keyword != "ENDC")

    def define_macro(self, body: Macro, name: Expression) -> None:
        self.unit.require_free(directives.name_of(name))
        self.unit.macros[directives.name_of(name)] = body

    def repeat(self, body: Macro, times: Expression) -> None:
        self.start_loop(body, None, range(self.unit.evaluate_constant(times, 0)))

    def count_through(
        self,
        body: Macro,
        variable: Expression,
        first: Expression,
        second: Expression | None = None,
        step: Expression | None = None,
    ) -> None:
        bounds = [self.unit.evaluate_constant(each) for each in (first, second, step) if each]
        if step and bounds[2] == 0:
            raise StatementError("the step cannot be zero", step.column)
        directives.set_variable(self.unit, directives.name_of(variable), 0)
        self.start_loop(body, directives.name_of(variable), range(*bounds))

    def start_loop(self, body: Macro, variable: str | None, values: range) -> None:
        assert self.linker.origin
        loop = Loop(variable, values, 0, body.start, self.linker.origin)
        self.push(
            Frame(body.script, body.start, body.end, None, self.frames[-1].arguments, [], loop)
        )
        self.iterate(self.frames[-1], loop)

    def iterate(self, frame: Frame, loop: Loop) -> None:
        """A FOR's variable ends one step past its last value."""
        value = signed(loop.values.start + loop.done * loop.values.step)
        if loop.variable:
            self.guarded(directives.set_variable, self.unit, loop.variable, value)
        if loop.done >= len(loop.values):
            self.frames.pop()
            return
        self.count_iteration()
        which = (
            f"FOR with {loop.variable} = {value}" if loop.variable else f"REPT, pass {value + 1}"
        )
        frame.index, frame.unique, frame.expansion = (
            loop.body,
            [],
            Expansion(f"in {which}", loop.site),
        )

    def leave_loop(self) -> None:
        if not self.frames[-1].loop:
            raise StatementError("this BREAK is not in a loop")
        self.frames.pop()

    def shift(self, places: Expression | None = None) -> None:
        arguments = self.frames[-1].arguments
        if arguments is None:
            raise StatementError("SHIFT has no meaning outside a macro")
        first = arguments.first + (self.unit.evaluate_constant(places) if places else 1)
        arguments.first = min(max(first, 0), len(arguments.values))

    def include(self, file: Expression) -> None:
        assert self.linker.origin
        name = text_of(self.unit.evaluate_string(file))
        try:
            script = self.library.load(self.linker.files.find_named(name, self.linker.origin))
        except ValueError as error:
            # Every name that the file defines would be reported as unknown.
            raise LimitError(str(error), file.column) from None
        self.push_script(script, Expansion("included from here", self.linker.origin))


@cache
def _without_body(handler: Callable[..., None]) -> Callable[..., None]:
    """For counting the arguments that the source gives."""
    return partial(handler, None)


_STEERING: dict[str, Callable[..., None]] = {
    "INCLUDE": Expander.include,
    "SHIFT": Expander.shift,
    "BREAK": Expander.leave_loop,
}
_BLOCKS: dict[str, Callable[..., None]] = {
    "MACRO": Expander.define_macro,
    "REPT": Expander.repeat,
    "FOR": Expander.count_through,
}
_ALL_KEYWORDS = statements.KEYWORDS | _STEERING.keys() | BLOCK_KEYWORDS
