"""Decides which statement comes next: conditions, loops, scopes, macros and includes."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from asm.assembly import Assembly
from asm.diagnostics import LimitError, StatementError, count, suggestion
from asm.dialects.beebasm import directives, functions, instructions
from asm.dialects.beebasm.state import BUILT_IN, State
from asm.dialects.beebasm.statements import Script, Statement, statements_of
from asm.dialects.beebasm.syntax import (
    MNEMONICS,
    Assignment,
    Directive,
    Instruction,
    Label,
    Parsed,
    parse_arguments,
    parse_statement,
)
from asm.expressions import Expression, Name
from asm.limits import MAX_ITERATIONS, MAX_NESTING
from asm.source import Expansion, Library, Origin
from asm.symbols import Scope


@dataclass
class Macro:
    parameters: Sequence[str]
    script: Script
    start: int
    end: int


@dataclass
class Loop:
    variable: str
    value: float
    last: float
    step: float
    body: int


@dataclass
class Block:
    """An open brace, or a FOR."""

    origin: Origin
    loop: Loop | None


@dataclass
class Frame:
    """A file or a macro's body, and how far it has run."""

    script: Script
    index: int
    end: int
    expansion: Expansion | None
    outer_scope: Scope
    blocks: list[Block] = field(default_factory=list)


class Expander:
    """One pass over the source."""

    def __init__(
        self, assembly: Assembly, library: Library[Script], started: time.struct_time
    ) -> None:
        self.assembly = assembly
        self.library = library
        self.state = State(assembly, started)
        self.macros: dict[str, Macro] = {}
        self.frames: list[Frame] = []
        self.fences = [assembly.root]  # no label may be lifted out of the last of these scopes
        self.iterations = 0

    def run(self, scripts: Sequence[Script]) -> None:
        for script in scripts:
            self.push(script, 0, len(script.statements), None)
            while self.frames:
                self.step(self.frames[-1])

    def step(self, frame: Frame) -> None:
        if frame.index >= frame.end:
            self.pop()
            return
        statement = frame.script.statements[frame.index]
        frame.index += 1
        self.point_at(statement)
        try:
            self.execute(statement)
        except LimitError:
            raise
        except StatementError as error:
            self.assembly.report(error)
        except RecursionError:
            raise LimitError("this expression is too long or too deeply nested") from None

    def point_at(self, statement: Statement) -> None:
        frame = self.frames[-1]
        source = frame.script.source
        self.assembly.origin = Origin(source, statement.line, statement.column, frame.expansion)

    @property
    def origin(self) -> Origin:
        assert self.assembly.origin
        return self.assembly.origin

    def execute(self, statement: Statement) -> None:
        if statement.word in self.macros:
            self.call_macro(statement)
        elif statement.keyword:
            self.block_keyword(statement)
        else:
            parsed = self.parse(statement)
            if isinstance(parsed, Instruction):
                instructions.assemble(self.state, parsed)
            elif isinstance(parsed, Label):
                self.label(parsed)
            elif isinstance(parsed, Assignment):
                self.assign(parsed)
            elif parsed.keyword in _STEERING:
                directives.call(_STEERING[parsed.keyword], self, parsed)
            else:
                directives.call(directives.HANDLERS[parsed.keyword], self.state, parsed)

    def parse(self, statement: Statement) -> Parsed:
        try:
            return parse_statement(statement.text)
        except StatementError as error:
            raise self.explain(statement.word, error) from None

    def explain(self, word: str, error: StatementError) -> StatementError:
        """A statement that does not parse has, more often than not, a misspelt first word."""
        keywords = {*MNEMONICS, *directives.HANDLERS, *_STEERING, *_BLOCK_KEYWORDS}
        if not word or word.upper() in keywords or not self.assembly.is_last_pass:
            return error
        hint = suggestion(word, [*keywords, *self.macros])
        if not hint and word.upper().startswith(tuple(keywords)):
            return error
        return StatementError(f"'{word}' is not an instruction, a directive or a macro{hint}")

    def label(self, label: Label) -> None:
        scope = self.assembly.scope
        if label.reach:
            fence = self.fences[-1]
            if fence is not self.assembly.root and (label.reach == "*" or scope is fence):
                raise StatementError("a label cannot be lifted out of a macro or a FOR loop")
            scope = scope.parent if label.reach == "^" and scope.parent else self.assembly.root
        self.refuse_built_in(label.name, scope)
        self.assembly.define_label(label.name, scope)

    def assign(self, assignment: Assignment) -> None:
        assembly, name = self.assembly, assignment.name
        self.refuse_built_in(name, assembly.scope)
        value = None
        try:
            value = assembly.early(assignment.value, self.state)
        except StatementError as error:
            assembly.report(error)
        if not assembly.is_defined_here(name):
            assembly.define(name, value)
        elif assignment.conditional:
            return
        elif assembly.scope.symbols[name].origin is None:
            raise StatementError(f"'{name}' is also given as a define; write =? to allow that")
        else:
            assembly.define(name, value)

    def refuse_built_in(self, name: str, scope: Scope) -> None:
        if name in BUILT_IN and scope is self.assembly.root:
            raise StatementError(f"'{name}' is built in" + ("; use ORG" if name == "P%" else ""))

    def block_keyword(self, statement: Statement) -> None:
        frame = self.frames[-1]
        if statement.fault:
            frame.index = statement.partner or frame.index
            raise StatementError(statement.fault)
        if statement.keyword == "IF":
            self.choose_branch(statement)
        elif statement.keyword == "MACRO":
            body, frame.index = frame.index, statement.partner + 1
            self.define_macro(statement, body)
        elif statement.keyword.startswith("END"):
            self.parse_clause(statement)
        else:  # an ELIF or ELSE at the end of the branch that was taken
            frame.index = statement.partner

    def parse_clause(self, statement: Statement) -> Sequence[Expression]:
        parsed = self.parse(statement)
        assert isinstance(parsed, Directive)
        wanted = statement.keyword in ("IF", "ELIF")
        if len(parsed.arguments) != wanted:
            raise StatementError(f"{statement.keyword} takes {count(wanted, 'argument')}")
        return parsed.arguments

    def choose_branch(self, clause: Statement) -> None:
        frame = self.frames[-1]
        index = frame.index - 1
        while clause.keyword != "ENDIF" and not clause.fault:
            self.point_at(clause)
            frame.index = clause.partner  # where to go on if the condition is false or faulty
            condition = self.parse_clause(clause)
            if not condition or self.state.early(condition[0], functions.integer):
                frame.index = index + 1
                return
            index, clause = clause.partner, frame.script.statements[clause.partner]

    def define_macro(self, statement: Statement, body: int) -> None:
        parsed = self.parse(statement)
        assert isinstance(parsed, Directive)
        name, *parameters = (each.name for each in parsed.arguments if isinstance(each, Name))
        if name in self.macros:
            raise StatementError(f"there is already a macro called '{name}'")
        if name.upper() in MNEMONICS or name.upper().startswith(_BLOCK_KEYWORDS):
            raise StatementError(f"a call of '{name}' would be read as a keyword; rename the macro")
        self.macros[name] = Macro(parameters, self.frames[-1].script, body, statement.partner)

    def call_macro(self, statement: Statement) -> None:
        name, macro = statement.word, self.macros[statement.word]
        arguments = parse_arguments(statement.text, len(name))
        if len(arguments) != len(macro.parameters):
            takes = count(len(macro.parameters), "argument")
            raise StatementError(f"{name} takes {takes}, not {len(arguments)}")
        values = [self.assembly.late(argument, self.state) for argument in arguments]
        self.push(macro.script, macro.start, macro.end, Expansion(f"in macro {name}", self.origin))
        self.enter_fenced_scope(name)
        for parameter, value in zip(macro.parameters, values, strict=True):
            self.assembly.define(parameter, value)

    def include(self, file: Expression) -> None:
        try:
            script = self.library.load(directives.find_file(self.state, file))
        except StatementError as error:
            # Every name that the file defines would be reported as unknown.
            raise LimitError(error.message, error.column) from None
        self.push(script, 0, len(script.statements), Expansion("included from here", self.origin))

    def assemble_string(self, text: Expression) -> None:
        line = self.state.early(text, functions.string).decode(errors="surrogateescape")
        statements = statements_of([(self.origin.line, line)])
        if len(statements) != 1:
            raise StatementError("ASM takes one instruction", text.column)
        statements[0].column = self.origin.column
        self.push(Script(self.origin.source, statements), 0, 1, self.origin.expansion)

    def push(self, script: Script, start: int, end: int, expansion: Expansion | None) -> None:
        if len(self.frames) >= MAX_NESTING:
            raise LimitError(f"macros and includes may nest only {MAX_NESTING} deep")
        self.frames.append(Frame(script, start, end, expansion, self.assembly.scope))

    def pop(self) -> None:
        frame = self.frames.pop()
        for block in frame.blocks:
            self.assembly.origin = block.origin
            message = "this FOR has no NEXT" if block.loop else "this { has no }"
            self.assembly.report(StatementError(message))
        while self.assembly.scope is not frame.outer_scope:
            self.leave_scope()

    def enter_fenced_scope(self, name: str) -> None:
        self.iterations += 1
        if self.iterations > MAX_ITERATIONS:
            raise LimitError(f"loops and macros may run only {MAX_ITERATIONS:,} times in all")
        self.assembly.enter_scope(name)
        self.fences.append(self.assembly.scope)

    def leave_scope(self) -> None:
        if self.assembly.scope is self.fences[-1]:
            self.fences.pop()
        self.assembly.leave_scope()

    def open_block(self, loop: Loop | None) -> None:
        blocks = self.frames[-1].blocks
        if len(blocks) >= MAX_NESTING:
            raise LimitError(f"loops and scopes may nest only {MAX_NESTING} deep")
        blocks.append(Block(self.origin, loop))

    def open_brace(self) -> None:
        """A scope is named after the label just before it."""
        frame = self.frames[-1]
        before = frame.script.statements[frame.index - 2].text if frame.index > 1 else ""
        self.open_block(None)
        self.assembly.enter_scope(before.lstrip(".*^") if before.startswith(".") else "")

    def close_brace(self) -> None:
        blocks = self.frames[-1].blocks
        if not blocks or blocks[-1].loop:
            raise StatementError("this } has no {")
        blocks.pop()
        self.leave_scope()

    def start_loop(
        self, variable: Name, first: Expression, last: Expression, step: Expression | None = None
    ) -> None:
        """As in BASIC, the body runs at least once. After an error it runs with no value."""
        loop = Loop(variable.name, 0, 0, 1, self.frames[-1].index)
        self.open_block(loop)
        try:
            if self.assembly.is_defined_here(variable.name):
                raise StatementError(f"'{variable.name}' is already defined", variable.column)
            bounds = [self.state.early(each, functions.number) for each in (first, last)]
            stride = self.state.early(step, functions.number) if step else 1
            if stride == 0:
                raise StatementError("the step cannot be zero", step.column if step else 0)
        except StatementError:
            self.iterate(loop, None)
            raise
        loop.value, loop.last, loop.step = bounds[0], bounds[1], stride
        self.iterate(loop, loop.value)

    def iterate(self, loop: Loop, value: float | None) -> None:
        frame = self.frames[-1]
        shown = "?" if value is None else functions.decimal(value).decode()
        frame.index = loop.body
        frame.expansion = Expansion(
            f"in FOR with {loop.variable} = {shown}", frame.blocks[-1].origin
        )
        self.enter_fenced_scope(f"{loop.variable}_{shown}")
        self.assembly.define(loop.variable, value)

    def next_iteration(self) -> None:
        frame = self.frames[-1]
        loop = frame.blocks[-1].loop if frame.blocks else None
        if loop is None:
            raise StatementError("this NEXT has no FOR")
        self.leave_scope()
        loop.value += loop.step
        if loop.value <= loop.last if loop.step > 0 else loop.value >= loop.last:
            if (
                frame.index < frame.end
                and frame.script.statements[frame.index].line == self.origin.line
            ):
                self.assembly.warn(
                    "BeebAsm would repeat what follows NEXT on its line; move that down"
                )
            self.iterate(loop, loop.value)
        else:
            frame.expansion = frame.blocks.pop().origin.expansion


_BLOCK_KEYWORDS = "IF", "ELIF", "ELSE", "ENDIF", "MACRO", "ENDMACRO"
_STEERING: dict[str, Callable[..., None]] = {
    "{": Expander.open_brace,
    "}": Expander.close_brace,
    "FOR": Expander.start_loop,
    "NEXT": Expander.next_iteration,
    "INCLUDE": Expander.include,
    "ASM": Expander.assemble_string,
}
