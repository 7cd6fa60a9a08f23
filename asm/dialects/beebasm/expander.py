"""Decides which statement comes next: conditions, loops, scopes, macros and includes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from asm.diagnostics import LimitError, StatementError, count, suggestion
from asm.dialects.beebasm import directives, functions, instructions
from asm.dialects.beebasm.assembly import new_tuple
from asm.dialects.beebasm.frames import Block, Frame, Loop, Macro
from asm.dialects.beebasm.state import BUILT_IN, Settings, State
from asm.dialects.beebasm.statements import Script, Statement, split, with_blocks_paired
from asm.dialects.beebasm.symbols import Scope, Symbol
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
from asm.dialects.beebasm.tables import table_of
from asm.expressions import Expression, Name
from asm.limits import MAX_ERRORS, MAX_ITERATIONS, MAX_NESTING
from asm.source import Expansion, Library, Origin


class Expander:
    def __init__(self, state: State, library: Library[Script]) -> None:
        self.state = state
        self.library = library
        self.macros: dict[str, Macro] = {}
        self.frames: list[Frame] = []
        self.fences = [state.root]  # no label may be lifted out of the last of these scopes
        self.iterations = 0

    def run(self, scripts: Sequence[Script]) -> None:
        for script in scripts:
            self.push(script, 0, len(script.statements), None)
            self.run_frames(0)
        self.state.is_unsure = False

    def run_frames(self, depth: int) -> None:
        while len(self.frames) > depth:
            try:
                self.run_frame(self.frames[-1])
            except LimitError:
                raise
            except StatementError as error:
                self.state.is_unsure = False  # there will be no second visit to report it
                self.state.report(error)
            except RecursionError:
                raise LimitError("this calls EVAL within itself without end") from None

    def run_frame(self, frame: Frame) -> None:
        """Until it ends, or opens another."""
        state, frames, macros = self.state, self.frames, self.macros
        source, statements, lines = frame.script.source, frame.script.statements, frame.script.lines
        while frames[-1] is frame:
            index = frame.index
            if index >= frame.end:
                self.pop()
                return
            statement, frame.index, state.is_unsure = statements[index], index + 1, False
            state.origin = new_tuple(
                Origin, (source, lines[index], statement.column, frame.expansion)
            )
            state.count_work(statement.work)
            if statement.word in macros:
                self.call_macro(statement)
            elif statement.keyword:
                self.block_keyword(frame, statement)
            elif type(parsed := statement.parsed or self.parse(statement)) is Instruction:
                instructions.assemble(state, parsed)
            else:
                self.obey(parsed)

    @property
    def origin(self) -> Origin:
        assert self.state.origin
        return self.state.origin

    def obey(self, parsed: Parsed) -> None:
        if isinstance(parsed, Label):
            self.label(parsed)
        elif isinstance(parsed, Assignment):
            self.assign(parsed)
        elif isinstance(parsed, Directive) and parsed.keyword in _STEERING:
            directives.call(_STEERING[parsed.keyword], self, parsed)
        elif isinstance(parsed, Directive):
            directives.call(directives.HANDLERS[parsed.keyword], self.state, parsed)

    def parse(self, statement: Statement) -> Parsed:
        try:
            statement.parsed = parse_statement(statement.text)
        except StatementError as error:
            raise self.explain(statement.word, error) from None
        return statement.parsed

    def explain(self, word: str, error: StatementError) -> StatementError:
        """A statement that does not parse has, more often than not, a misspelt first word."""
        keywords = {*MNEMONICS, *directives.HANDLERS, *_STEERING, *_BLOCK_KEYWORDS}
        if not word or word.upper() in keywords or len(self.state.notes) > MAX_ERRORS // 20:
            return error
        hint = suggestion(word, [*keywords, *self.macros])
        if not hint and word.upper().startswith(tuple(keywords)):
            return error
        return StatementError(f"'{word}' is not an instruction, a directive or a macro{hint}")

    def label(self, label: Label) -> None:
        scope = self.state.scope
        if label.reach:
            fence = self.fences[-1]
            if fence is not self.state.root and (label.reach == "*" or scope is fence):
                raise StatementError("a label cannot be lifted out of a macro or a FOR loop")
            scope = scope.parent if label.reach == "^" and scope.parent else self.state.root
        self.refuse_built_in(label.name, scope)
        self.state.define_label(label.name, scope)

    def assign(self, assignment: Assignment) -> None:
        state, name = self.state, assignment.name
        self.refuse_built_in(name, state.scope)
        value = None
        try:
            value = state.early(assignment.value)
        except LimitError:
            raise
        except StatementError as error:
            state.is_unsure = False
            state.report(error)
        state.is_unsure = False  # BeebAsm's second pass skips assignments
        earlier = state.scope.symbols.get(name)
        if earlier and assignment.conditional:
            return
        if earlier and earlier.origin is None:
            raise StatementError(f"'{name}' is also given as a define; write =? to allow that")
        state.define(name, value)

    def refuse_built_in(self, name: str, scope: Scope) -> None:
        if name in BUILT_IN and scope is self.state.root:
            raise StatementError(f"'{name}' is built in" + ("; use ORG" if name == "P%" else ""))

    def block_keyword(self, frame: Frame, statement: Statement) -> None:
        index, script = frame.index - 1, frame.script
        if index in script.faults:
            frame.index = script.partners.get(index, frame.index)
            raise StatementError(script.faults[index])
        if statement.keyword == "IF":
            self.choose_branch(frame, index)
        elif statement.keyword == "MACRO":
            frame.index = script.partners[index] + 1
            self.define_macro(statement, script, index + 1, script.partners[index])
        elif statement.keyword.startswith("END"):
            self.parse_clause(statement)
        else:  # an ELIF or ELSE at the end of the branch that was taken
            frame.index = script.partners[index]

    def parse_clause(self, statement: Statement) -> Sequence[Expression]:
        parsed = statement.parsed or self.parse(statement)
        assert isinstance(parsed, Directive)
        wanted = statement.keyword in ("IF", "ELIF")
        if len(parsed.arguments) != wanted:
            raise StatementError(f"{statement.keyword} takes {count(wanted, 'argument')}")
        return parsed.arguments

    def choose_branch(self, frame: Frame, index: int) -> None:
        script = frame.script
        while index in script.partners and index not in script.faults:
            clause, self.state.origin = script.statements[index], frame.origin_of(index)
            frame.index = script.partners[index]  # to go on from if the condition is faulty
            self.state.count_work(clause.work)
            condition = self.parse_clause(clause)
            if not condition or self.state.early_as(condition[0], functions.is_true):
                frame.index = index + 1
                return
            index = frame.index

    def define_macro(self, statement: Statement, script: Script, start: int, end: int) -> None:
        parsed = self.parse(statement)
        assert isinstance(parsed, Directive)
        name, *others = (each.name for each in parsed.arguments if isinstance(each, Name))
        if name in self.macros:
            raise StatementError(f"there is already a macro called '{name}'")
        if name.upper() in MNEMONICS or name.upper().startswith(_BLOCK_KEYWORDS):
            raise StatementError(f"a call of '{name}' would be read as a keyword; rename the macro")
        lines = tuple(line - self.origin.line for line in script.lines[start:end])
        body, parameters = tuple(script.statements[start:end]), tuple(others)
        calls_others = any(each.word in self.macros for each in body)
        table = None if calls_others else table_of(parameters, body, lines)
        self.macros[name] = Macro(parameters, script, start, end, self.origin, table)

    def call_macro(self, statement: Statement) -> None:
        state, name, macro = self.state, statement.word, self.macros[statement.word]
        arguments = parse_arguments(statement.text, len(name))
        if len(arguments) != len(macro.parameters):
            takes = count(len(macro.parameters), "argument")
            raise StatementError(f"{name} takes {takes}, not {len(arguments)}")
        settings, values = state.settings, list(map(state.late, arguments))
        expansion = new_tuple(Expansion, (f"in macro {name}", state.origin))
        key = macro.table and macro.table.key(state, values)
        if macro.table and key and macro.table.repeat(key, state, macro.origin, expansion):
            return
        caller, start, notes = state.scope, len(state.pieces), len(state.notes)
        self.push(macro.script, macro.start, macro.end, expansion)
        self.enter_fenced_scope(name)
        symbols = list(map(state.define, macro.parameters, values))
        if state.is_unsure:
            for symbol in symbols:
                symbol.is_plain = False
            state.visit_again(_pass_arguments, (caller, settings, arguments, symbols))
        elif macro.table and key:
            guesses = state.guesses
            self.run_frames(len(self.frames) - 1)
            if (len(state.notes), state.guesses) == (notes, guesses):
                macro.table.keep(key, state, macro.origin, start)

    def include(self, file: Expression) -> None:
        try:
            script = self.library.load(directives.find_file(self.state, file))
        except StatementError as error:
            # Every name that the file defines would be reported as unknown.
            raise LimitError(error.message, error.column) from None
        self.push(script, 0, len(script.statements), Expansion("included from here", self.origin))

    def assemble_string(self, text: Expression) -> None:
        line = self.state.early_as(text, functions.string).decode(errors="surrogateescape")
        self.state.count_parsing(line)
        statements = [replace(each, column=self.origin.column) for each in split(line)]
        if len(statements) != 1:
            raise StatementError("ASM takes one instruction", text.column)
        script = Script(self.origin.source, statements, [self.origin.line])
        self.push(with_blocks_paired(script), 0, 1, self.origin.expansion)

    def renumber(self, line: Expression, file: Expression | None = None) -> None:
        if self.frames[-1].continues_line(self.origin.line):
            raise StatementError("SOURCELINE must be the last statement on its line")
        self.state.warn("SOURCELINE is ignored: messages name the real file and line")

    def push(self, script: Script, start: int, end: int, expansion: Expansion | None) -> None:
        if len(self.frames) >= MAX_NESTING:
            raise LimitError(f"macros and includes may nest only {MAX_NESTING} deep")
        self.frames.append(Frame(script, start, end, expansion, self.state.scope))

    def pop(self) -> None:
        frame, self.state.is_unsure = self.frames.pop(), False
        for block in frame.blocks:
            self.state.origin = block.origin
            message = "this FOR has no NEXT" if block.loop else "this { has no }"
            self.state.report(StatementError(message))
        while self.state.scope is not frame.outer_scope:
            self.leave_scope()

    def enter_fenced_scope(self, name: str) -> None:
        self.iterations += 1
        _check_iterations(self.iterations)
        self.state.scope = Scope(name, self.state.scope)
        self.fences.append(self.state.scope)

    def leave_scope(self) -> None:
        if self.state.scope is self.fences[-1]:
            self.fences.pop()
        self.state.scope = self.state.scope.parent or self.state.root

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
        name = before.lstrip(".*^") if before.startswith(".") else ""
        self.state.scope = Scope(name, self.state.scope)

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
            if variable.name in self.state.scope.symbols:
                raise StatementError(f"'{variable.name}' is already defined", variable.column)
            bounds = [self.state.early_as(each, functions.number) for each in (first, last)]
            stride = self.state.early_as(step, functions.number) if step else 1
            if stride == 0:
                raise StatementError("the step cannot be zero", step.column if step else 0)
        except StatementError:
            self.iterate(loop, None)
            raise
        _check_iterations((bounds[1] - bounds[0]) / stride)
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
        self.state.define(loop.variable, value)

    def next_iteration(self) -> None:
        frame = self.frames[-1]
        loop = frame.blocks[-1].loop if frame.blocks else None
        if loop is None:
            raise StatementError("this NEXT has no FOR")
        self.leave_scope()
        loop.value += loop.step
        if loop.value <= loop.last if loop.step > 0 else loop.value >= loop.last:
            if frame.continues_line(self.origin.line):
                self.state.warn(
                    "BeebAsm would repeat what follows NEXT on its line; move that down"
                )
            self.iterate(loop, loop.value)
        else:
            frame.expansion = frame.blocks.pop().origin.expansion


def _check_iterations(iterations: float) -> None:
    if iterations > MAX_ITERATIONS:
        raise LimitError(f"loops and macros may run only {MAX_ITERATIONS:,} times in all")


def _pass_arguments(
    state: State, subject: tuple[Scope, Settings, Sequence[Expression], Sequence[Symbol]]
) -> None:
    state.scope, state.settings, arguments, symbols = subject
    for symbol, argument in zip(symbols, arguments, strict=True):
        symbol.value = state.late(argument)


_BLOCK_KEYWORDS = "IF", "ELIF", "ELSE", "ENDIF", "MACRO", "ENDMACRO"
_STEERING: dict[str, Callable[..., None]] = {
    "{": Expander.open_brace,
    "}": Expander.close_brace,
    "FOR": Expander.start_loop,
    "NEXT": Expander.next_iteration,
    "INCLUDE": Expander.include,
    "ASM": Expander.assemble_string,
    "SOURCELINE": Expander.renumber,
}
