"""Macros: their definitions and their calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from beamkit_asm.core.expressions import Constant, Expression, Name
from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.beebasm import control_flow, directives
from beamkit_asm.dialects.beebasm.frames import Frame, Stack
from beamkit_asm.dialects.beebasm.lexer import BLOCK_KEYWORDS, Script, Statement
from beamkit_asm.dialects.beebasm.macro_cache import CallCache, cache_for
from beamkit_asm.dialects.beebasm.state import Settings, State
from beamkit_asm.dialects.beebasm.symbols import Scope, Symbol
from beamkit_asm.dialects.beebasm.syntax import Directive
from beamkit_asm.isa.mos6502 import NMOS_DOCUMENTED
from beamkit_asm.source import Origin


@dataclass
class Macro:
    parameters: tuple[str, ...]
    named_at: Sequence[Origin | None]  # where each parameter is written
    script: Script
    start: int
    end: int
    origin: Origin
    cache: CallCache | None


_KEYWORDS = {*NMOS_DOCUMENTED.by_mnemonic, *directives.HANDLERS, *control_flow.HANDLERS}


class Macros:
    def __init__(self, stack: Stack, run_frames: Callable[[int], None]) -> None:
        self.stack, self.run_frames = stack, run_frames
        self.by_name: dict[str, Macro] = {}

    def define(self, parsed: Directive, script: Script, start: int, end: int) -> None:
        name, *others = (each.name for each in parsed.arguments if isinstance(each, Name))
        if name in self.by_name:
            raise StatementError(f"there is already a macro called '{name}'")
        if name.upper() in _KEYWORDS or name.upper().startswith(BLOCK_KEYWORDS):
            raise StatementError(f"a call of '{name}' would be read as a keyword; rename the macro")
        lines = tuple(line - self.stack.state.site.line for line in script.lines[start:end])
        body, parameters = tuple(script.statements[start:end]), tuple(others)
        calls_others = any(each.word in self.by_name for each in body)
        state, cache = self.stack.state, None
        if state.wants_index:
            state.mention(name, name, name, 0, "macro")
        elif not calls_others and not state.scoped_labels:
            cache = state.job.caches.memoised(cache_for)(parameters, body, lines, state.parse)
        named_at = [state.at_column(each.column) for each in parsed.arguments[1:]]
        self.by_name[name] = Macro(parameters, named_at, script, start, end, state.site, cache)

    def call(self, statement: Statement) -> None:
        state, name, macro = self.stack.state, statement.word, self.by_name[statement.word]
        arguments = state.parse(statement.text[len(name) :].rjust(len(statement.text)), "arguments")
        if state.wants_index:
            state.mention(name, name, name, 0)
        if len(arguments) != len(macro.parameters):
            takes = count(len(macro.parameters), "argument")
            raise StatementError(f"{name} takes {takes}, not {len(arguments)}")
        settings = state.settings
        values = [each.value if type(each) is Constant else state.late(each) for each in arguments]
        key = macro.cache and macro.cache.key(state, values)
        if macro.cache and key and macro.cache.replay(key, state, macro.origin, name):
            return
        caller, start, notes = state.scope, len(state.pieces), len(state.notes)
        self.stack.call(Frame(macro.script, macro.start, macro.end, caller), name, state.site)
        self.stack.enter_barrier_scope(name)
        symbols = list(map(state.define, macro.parameters, values, macro.named_at))
        if state.is_provisional:
            for symbol in symbols:
                symbol.final_value = None
            state.defer(_pass_arguments, (caller, settings, arguments, symbols))
        elif macro.cache and key:
            guesses = state.guesses
            self.run_frames(len(self.stack.frames) - 1)
            is_clean = (len(state.notes), state.guesses) == (notes, guesses)
            if is_clean and not state.has_dropped_notes:
                macro.cache.keep(key, state, macro.origin, start)


def _pass_arguments(
    state: State, subject: tuple[Scope, Settings, Sequence[Expression], Sequence[Symbol]]
) -> None:
    """Give the parameters their final values, before the body's deferred work is run."""
    state.scope, state.settings, arguments, symbols = subject
    for symbol, argument in zip(symbols, arguments, strict=True):
        symbol.value = state.late(argument)
