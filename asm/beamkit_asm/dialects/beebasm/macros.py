"""Macros: their definitions and their calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.beebasm.assembly import new_tuple
from beamkit_asm.dialects.beebasm.frames import Stack
from beamkit_asm.dialects.beebasm.state import Settings, State
from beamkit_asm.dialects.beebasm.statements import BLOCK_KEYWORDS, Script, Statement
from beamkit_asm.dialects.beebasm.symbols import Scope, Symbol
from beamkit_asm.dialects.beebasm.syntax import MNEMONICS, Directive, parse_arguments
from beamkit_asm.dialects.beebasm.tables import Table, table_of
from beamkit_asm.expressions import Constant, Expression, Name
from beamkit_asm.source import Expansion, Origin


@dataclass
class Macro:
    parameters: tuple[str, ...]
    script: Script
    start: int
    end: int
    origin: Origin
    table: Table | None


class Macros:
    def __init__(self, stack: Stack, run_frames: Callable[[int], None]) -> None:
        self.stack, self.run_frames = stack, run_frames
        self.by_name: dict[str, Macro] = {}

    def define(self, parsed: Directive, script: Script, start: int, end: int) -> None:
        name, *others = (each.name for each in parsed.arguments if isinstance(each, Name))
        if name in self.by_name:
            raise StatementError(f"there is already a macro called '{name}'")
        if name.upper() in MNEMONICS or name.upper().startswith(BLOCK_KEYWORDS):
            raise StatementError(f"a call of '{name}' would be read as a keyword; rename the macro")
        lines = tuple(line - self.stack.origin.line for line in script.lines[start:end])
        body, parameters = tuple(script.statements[start:end]), tuple(others)
        calls_others = any(each.word in self.by_name for each in body)
        table = None if calls_others else table_of(parameters, body, lines)
        self.by_name[name] = Macro(parameters, script, start, end, self.stack.origin, table)

    def call(self, statement: Statement) -> None:
        state, name, macro = self.stack.state, statement.word, self.by_name[statement.word]
        arguments = parse_arguments(statement.text, len(name))
        if len(arguments) != len(macro.parameters):
            takes = count(len(macro.parameters), "argument")
            raise StatementError(f"{name} takes {takes}, not {len(arguments)}")
        settings = state.settings
        values = [each.value if type(each) is Constant else state.late(each) for each in arguments]
        expansion = new_tuple(Expansion, (f"in macro {name}", state.origin))
        key = macro.table and macro.table.key(state, values)
        if macro.table and key and macro.table.repeat(key, state, macro.origin, expansion):
            return
        caller, start, notes = state.scope, len(state.pieces), len(state.notes)
        self.stack.push(macro.script, macro.start, macro.end, expansion)
        self.stack.enter_fenced_scope(name)
        symbols = list(map(state.define, macro.parameters, values))
        if state.is_unsure:
            for symbol in symbols:
                symbol.is_plain = False
            state.visit_again(_pass_arguments, (caller, settings, arguments, symbols))
        elif macro.table and key:
            guesses = state.guesses
            self.run_frames(len(self.stack.frames) - 1)
            is_clean = (len(state.notes), state.guesses) == (notes, guesses)
            if is_clean and not state.holds_back_notes:
                macro.table.keep(key, state, macro.origin, start)


def _pass_arguments(
    state: State, subject: tuple[Scope, Settings, Sequence[Expression], Sequence[Symbol]]
) -> None:
    state.scope, state.settings, arguments, symbols = subject
    for symbol, argument in zip(symbols, arguments, strict=True):
        symbol.value = state.late(argument)
