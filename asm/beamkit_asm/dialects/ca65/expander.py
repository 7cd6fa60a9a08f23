"""Takes each line apart, into its label and its statement, and has that run."""

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65 import conditions, functions, records
from beamkit_asm.dialects.ca65.directives import DIRECTIVES, UNSUPPORTED, set_origin
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.instructions import assemble_instruction
from beamkit_asm.dialects.ca65.processors import PROCESSORS
from beamkit_asm.dialects.ca65.reader import Reader
from beamkit_asm.dialects.ca65.substitution import with_defines, with_functions
from beamkit_asm.dialects.ca65.syntax import unexpected
from beamkit_asm.dialects.ca65.tokens import Token, Tokens
from beamkit_asm.dialects.ca65.unit import Unit
from beamkit_asm.source import SourceFile

_ASSIGNMENTS = ("=", ":=", ".set")
_OTHER_KEYWORDS = (".endmacro", ".endrepeat", ".endstruct", ".endunion", ".endenum")


class Expander:
    def __init__(self, unit: Unit) -> None:
        self.unit, self.build = unit, unit.build
        self.reader = Reader(unit)
        self.records = records.Records(unit)
        self.keywords = {
            *self.reader.controls,
            *DIRECTIVES,
            *conditions.KEYWORDS,
            *records.KEYWORDS,
        }

    def run(self, source: SourceFile) -> None:
        for line in self.reader.lines(source):
            try:
                self._line(line.tokens)
            except (StatementError, RecursionError) as error:
                self.build.survive(error)
        for condition in self.unit.branches.open:
            self.build.fail(condition.origin, "this .if has no .endif")
        for record in self.records.open:
            self.build.fail(record.origin, f"this {record.keyword} is never ended")
        self.unit.finish()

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
            conditions.follow(
                self.unit, tokens[0], lambda: Evaluator(self.unit, self._expanded(tokens[1:]))
            )
        elif not self.unit.branches.are_skipping and (expanded := self._expanded(tokens)):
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
        elif first.kind in self.reader.controls:
            self.reader.controls[first.kind](rest)
        elif first.kind in conditions.KEYWORDS:
            conditions.follow(self.unit, first, lambda: Evaluator(unit, rest))
        elif first.kind in records.KEYWORDS:
            self.records.begin(first.kind, rest)
        elif self._is_call(first):
            self.reader.call(first, rest)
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
            message = f"unknown directive '{text}'{self.build.suggest(kind, self.keywords)}"
        elif kind not in ("name", "cheap"):
            return unexpected(tokens, 0)
        elif others:
            message = f'{text} needs .setcpu "{others[0]}"; this is a {self.unit.processor.name}'
        else:
            known = [
                *map(str.lower, self.unit.processor.instructions.by_mnemonic),
                *self.unit.macros,
            ]
            hint = self.build.suggest(text, known) or (
                "; a label needs a ':'" if column == 0 else ""
            )
            message = f"unknown instruction or macro '{text}'{hint}"
        return StatementError(message, column)
