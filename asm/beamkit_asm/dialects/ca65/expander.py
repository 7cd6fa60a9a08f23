"""The statement loop: expands each line, and runs its label and its statement."""

from contextlib import suppress

from beamkit_asm.core.symbols import Kind
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65 import (
    conditions,
    control_flow,
    directives,
    finalise,
    functions,
    instructions,
    instructions_65816,
    macros,
    structs,
)
from beamkit_asm.dialects.ca65.assembly import Layout
from beamkit_asm.dialects.ca65.directives import set_origin
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.frames import Stack
from beamkit_asm.dialects.ca65.lexer import Token, Tokens, path_length
from beamkit_asm.dialects.ca65.processors import PROCESSORS
from beamkit_asm.dialects.ca65.state import State
from beamkit_asm.dialects.ca65.substitution import with_defines, with_functions
from beamkit_asm.dialects.ca65.symbols import Scope
from beamkit_asm.dialects.ca65.syntax import unexpected
from beamkit_asm.dialects.ca65.values import Faulty, Value
from beamkit_asm.source import SourceFile

_ASSIGNMENTS: dict[str, Kind] = {"=": "constant", ":=": "label", ".set": "variable"}
_CONTROLS = {**control_flow.HANDLERS, **macros.HANDLERS}
_KEYWORDS = conditions.KEYWORDS.union(_CONTROLS, directives.HANDLERS, structs.KEYWORDS)
_BLOCK_ENDS = (".endmacro", ".endrepeat", ".endstruct", ".endunion", ".endenum")


def run_source(state: State, *sources: SourceFile) -> ObjectUnit[Layout]:
    """Raises LaterVersionError if the source must be run again by the later rules."""
    expander = Expander(state)
    with state.until_fatal():
        for source in sources:
            expander.run(source)
        expander.finish()
    return state.object_unit(list(expander.stack.sources), state.published, state.layout())


class Expander:
    def __init__(self, state: State) -> None:
        self.state = state
        self.stack = Stack(state)
        self.structs = structs.Structs(state)

    def run(self, source: SourceFile) -> None:
        stack = self.stack
        stack.open(source)
        while stack.frames:
            try:
                tokens = stack.next_line()
                if tokens:
                    self._line(tokens)
                elif tokens is None:
                    stack.advance()
            except (StatementError, RecursionError) as error:
                self.state.report(error)

    def finish(self) -> None:
        for condition in self.state.conditions.open:
            self.state.fail(condition.origin, "this .if has no .endif")
        for struct in self.structs.open:
            self.state.fail(struct.origin, f"this {struct.keyword} is never ended")
        finalise.finish(self.state)

    def _expanded(self, tokens: Tokens) -> Tokens:
        if "leading_dot_in_identifiers" in self.state.features:
            tokens = [self._dotted_name(token) for token in tokens]
        tokens = with_defines(self.state, tokens)
        # The body of a .define keeps its functions until it is used.
        if tokens and tokens[0].kind == ".define" and tokens[1:] and tokens[1].kind == "name":
            return tokens
        return with_functions(self.state, tokens)

    def _dotted_name(self, token: Token) -> Token:
        known = (_KEYWORDS, functions.NAMES, _BLOCK_ENDS, _ASSIGNMENTS)
        if token.kind[0] == "." and not any(token.kind in each for each in known):
            return token._replace(kind="name")
        return token

    def _line(self, tokens: Tokens) -> None:
        self.state.column = tokens[0].column
        if tokens[0].kind in conditions.KEYWORDS:
            conditions.follow(
                self.state,
                tokens[0],
                lambda: Evaluator(self.state, self._expanded(tokens[1:])),
            )
        elif self.state.conditions.are_skipping:
            self._skip(tokens)
        elif expanded := self._expanded(tokens):
            if self.structs.open and not self._is_call(expanded[0]):
                self.structs.line(expanded)
            else:
                self._labelled(expanded)

    def _skip(self, tokens: Tokens) -> None:
        """In a skipped block, .if and .endif count anywhere in a line, even through a .define."""
        if tokens[0].text in self.state.defines:
            with suppress(StatementError):
                tokens = with_defines(self.state, tokens)
        for start, token in enumerate(tokens):
            if token.kind in conditions.KEYWORDS:
                self._line(tokens[start:])
                return

    def _is_call(self, token: Token) -> bool:
        return token.kind == "name" and token.text in self.state.macros

    def _labelled(self, tokens: Tokens) -> None:
        state, first = self.state, tokens[0]
        following = tokens[1].kind if tokens[1:] else ""
        if first.kind == ":":
            state.define_unnamed()
            is_named = tokens[2:] and tokens[1].kind != ":"
            (self._labelled if is_named else self._statement)(tokens[1:])
        elif first.kind in ("name", "cheap") and (following == ":" or self._is_bare_label(tokens)):
            self._label(first, tokens[2 if following == ":" else 1 :])
        else:
            self._statement(tokens)

    def _label(self, name: Token, rest: Tokens, scope: Scope | None = None) -> None:
        state, section = self.state, self.state.section
        start, symbol = section.length, None
        try:
            symbol = state.define(name, state.address(), "label", scope=scope)
        except StatementError as error:
            self.state.report(error)
        self._statement(rest)
        if symbol:
            symbol.length = section.length - start

    def _is_operation(self, token: Token) -> bool:
        return self._is_call(token) or self.state.processor.mnemonic(token.text) is not None

    def _is_bare_label(self, tokens: Tokens) -> bool:
        return (
            "labels_without_colons" in self.state.features
            and tokens[0].column == 0
            and not self._is_operation(tokens[0])
            and not (tokens[1:] and tokens[1].kind in (*_ASSIGNMENTS, "::"))
        )

    def _statement(self, tokens: Tokens) -> None:
        if not tokens:
            return
        state, first, rest = self.state, tokens[0], tokens[1:]
        state.column = first.column
        if first.kind in directives.HANDLERS:
            directives.HANDLERS[first.kind](Evaluator(state, rest))
        elif first.kind in _CONTROLS:
            _CONTROLS[first.kind](self.stack, rest)
        elif first.kind in conditions.KEYWORDS:
            conditions.follow(self.state, first, lambda: Evaluator(state, rest))
        elif first.kind in structs.KEYWORDS:
            self.structs.begin(first.kind, rest)
        elif self._is_call(first):
            macros.call(self.stack, first, rest)
        elif rest and rest[0].kind in _ASSIGNMENTS:
            self._assignment(tokens)
        elif rest and "::" in (first.kind, rest[0].kind) and not self._is_operation(first):
            self._definition_in_scope(tokens)
        else:
            self._instruction(tokens)

    def _definition_in_scope(self, tokens: Tokens) -> None:
        end = path_length(tokens)
        sign = tokens[end].kind if 0 < end < len(tokens) else ""
        if sign not in (":", *_ASSIGNMENTS):
            raise self._unknown(tokens)
        scope, name = Evaluator(self.state, tokens[:end]).path(0)
        if sign == ":":
            self._label(name, tokens[end + 1 :], scope)
        else:
            self._assignment(tokens[end - 1 :], scope)

    def _assignment(self, tokens: Tokens, scope: Scope | None = None) -> None:
        state, first, sign = self.state, tokens[0], tokens[1].kind
        evaluator = Evaluator(state, tokens[2:])
        if first.kind == "*" and sign == "=":
            if "pc_assignment" not in state.features:
                raise StatementError("use .org, or .feature pc_assignment", first.column)
            set_origin(evaluator, evaluator.only())
        elif first.kind not in ("name", "cheap"):
            self._instruction(tokens)
        else:
            value: Value = Faulty()
            with state.at(state.origin):
                value = evaluator.only_value()
            symbol = state.define(first, value, _ASSIGNMENTS[sign], scope=scope)
            if sign == "=" and len(tokens) == 3 and tokens[2].kind == "*":
                state.mark_position(symbol)

    def _instruction(self, tokens: Tokens) -> None:
        state, first = self.state, tokens[0]
        mnemonic = state.processor.mnemonic(first.text) if first.kind == "name" else None
        if mnemonic is None:
            raise self._unknown(tokens)
        if state.processor.name == "65816":
            instructions_65816.assemble(Evaluator(state, tokens[1:]), mnemonic)
        else:
            instructions.assemble(Evaluator(state, tokens[1:]), first.text, mnemonic)

    def _unknown(self, tokens: Tokens) -> StatementError:
        kind, text, column, _ = tokens[0]
        others = [each.name for each in PROCESSORS.values() if each.mnemonic(text)]
        if kind in (*functions.NAMES, ".set"):
            message = f"{kind} cannot start a statement"
        elif kind in _BLOCK_ENDS:
            self.state.need_later_version()  # There, a macro ends only at the start of a line.
            message = f"there is no .{kind[4:]} to end here"
        elif kind[0] == ".":
            message = f"unknown directive '{text}'{self.state.suggest(kind, _KEYWORDS)}"
        elif kind not in ("name", "cheap"):
            return unexpected(tokens, 0)
        elif others:
            message = f'{text} needs .setcpu "{others[0]}"; this is a {self.state.processor.name}'
        else:
            mnemonics = map(str.lower, self.state.processor.instructions.by_mnemonic)
            hint = self.state.suggest(text, [*mnemonics, *self.state.macros])
            hint = hint or ("; a label needs a ':'" if column == 0 else "")
            message = f"unknown instruction or macro '{text}'{hint}"
        return StatementError(message, column)
