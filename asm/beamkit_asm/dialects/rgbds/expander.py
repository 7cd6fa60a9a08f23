"""The statement loop: expands each line, and runs its label and its statements."""

from collections.abc import Callable
from itertools import chain

from beamkit_asm.core.expressions import Expression
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds import control_flow, fragment_literals, old_syntax, statements
from beamkit_asm.dialects.rgbds.conditions import Conditions
from beamkit_asm.dialects.rgbds.frames import Frame, Stack
from beamkit_asm.dialects.rgbds.hints import why_unknown
from beamkit_asm.dialects.rgbds.lexer import Line
from beamkit_asm.dialects.rgbds.macros import Arguments
from beamkit_asm.dialects.rgbds.replay import Recorder
from beamkit_asm.dialects.rgbds.state import HIDES_KEYWORD, State
from beamkit_asm.dialects.rgbds.statements import ParsedLine, Statement
from beamkit_asm.dialects.rgbds.substitution import Substitution
from beamkit_asm.dialects.rgbds.syntax import GRAMMAR
from beamkit_asm.dialects.rgbds.values import symbol_name
from beamkit_asm.source import Origin, SourceFile, new_tuple, text_of


class Expander:
    def __init__(self, state: State) -> None:
        self.state, self.symbols = state, state.symbols
        self.stack = Stack(state)
        self.substitution = Substitution(self.stack)
        self.conditions = Conditions(self.substitution)
        self.literals = fragment_literals.Literals(state)
        self.recorder = Recorder(state)
        self.parse_line = state.job.caches.memoised(statements.parse_line)
        self.parse = GRAMMAR.parser(state.job.caches)

    def run(self, source: SourceFile) -> None:
        frames, file = self.stack.frames, self.stack.frame_of(source)
        self.stack.push(file)
        while frames:
            try:
                self._run_frame(frames[-1])
            except (StatementError, RecursionError) as error:
                self.state.report(error)
        if file.script.lines:  # Errors about what is left open point to the last line.
            self.state.origin = file.origin_of(file.script.lines[-1])

    def _run_frame(self, frame: Frame) -> None:
        """Run a frame up to `frame.pause`, or until another is pushed on top."""
        state, frames = self.state, self.stack.frames
        lines, source = frame.script.lines, frame.script.source
        while (index := frame.index) < frame.pause:
            line, frame.index = lines[index], index + 1
            state.origin = new_tuple(Origin, (source, line.number, line.margin, frame.expansion))
            if line.keyword:
                self._block_keyword(frame, line)
            else:
                self._execute(frame, line)
            if frames[-1] is not frame:
                return
        if frame.unique is None:
            self.recorder.at_pause(frame)
        else:
            frame.pause = frame.end
        if frame.index >= frame.end:
            self.stack.end_frame(frame)

    def _block_keyword(self, frame: Frame, line: Line) -> None:
        index = frame.index - 1
        if line.keyword == "IF":
            self.conditions.choose_branch(frame, index)
        elif line.keyword in ("ELIF", "ELSE", "ENDC") and frame.conditions:
            self.conditions.leave_branch(frame, index)
        elif line.keyword in control_flow.OPENERS:
            control_flow.open_block(self.substitution, frame, index)
        else:
            raise StatementError(f"this {line.keyword} has no block to belong to")

    def _execute(self, frame: Frame, line: Line) -> None:
        if line.without_gaps and any(map(self._is_macro, line.text.replace(":", " ").split()[:2])):
            line = Line.of(line.without_gaps, line.number)  # Spaces would show in an argument.
        text = self.substitution.of_line(frame, line)
        if text is not line.text and text.count("\n") > line.text.count("\n"):
            self.stack.enter_text(text, line.number)
            return
        symbols, parsed = self.symbols, self.parse_line(text)
        symbols.words.update(parsed.words)
        if parsed.after_label is not None and not self._is_string(parsed.word):
            self._label(parsed)
            text = parsed.after_label
            if not text:
                return
            parsed = self.parse_line(text)
        if not symbols.strings.isdisjoint(parsed.words) and not self._is_macro(parsed.word):
            before, text = text, self.substitution.expand_constants(text)
            # String constants may have made labels, blocks or more lines of this one.
            if text != before and ("\n" in text or ";" in text or self._is_string(parsed.word)):
                self.stack.enter_text(text, line.number)
                return
            parsed = self.parse_line(text)
        # Columns are worth showing only while the text is exactly as it was written.
        is_exact = text is line.text or line.text.endswith(text.lstrip())
        for statement in parsed.statements:
            column = statement.column + len(line.text) - len(text)
            if is_exact and column != line.margin:
                self.state.origin = frame.origin_of(line)._replace(column=column)
            if statement.is_later_keyword and self._starts_with_name(statement):
                self._run_text(f"#{statement.text}")  # as RGBDS 1.0 writes such a name
                continue
            try:
                handler, arguments = statement.action or self._prepare(statement)
                handler(self if statement.is_control else self.state, *arguments)
            except StatementError as error:
                error.column *= is_exact
                raise

    def _starts_with_name(self, statement: Statement) -> bool:
        """Whether a word that is a keyword today names a macro, or a symbol being defined."""
        word = statement.word
        is_call = self.symbols[HIDES_KEYWORD + word] and self._is_macro(word)
        return bool(is_call or old_syntax.definition_of(statement.text[len(word) :]))

    def _prepare(self, statement: Statement) -> statements.Action:
        statement.action = statements.action_of(statement, self.parse, _CONTROLS)
        return statement.action

    def _is_string(self, word: str) -> bool:
        return word in self.symbols.strings and self.symbols[word] is not None

    def _is_macro(self, word: str) -> bool:
        symbol = self.symbols[word.removeprefix("#")]
        return symbol is not None and symbol.kind == "macro"

    def _label(self, parsed: ParsedLine) -> None:
        state = self.state
        try:
            name = state.define_label(symbol_name(parsed.word))
        except StatementError as error:
            state.report(error)
        else:
            if parsed.word and (parsed.is_exported or state.exports_labels):
                state.exported.append((name, state.site))

    def call(self, name: str, rest: str, arguments: list[str]) -> None:
        state, symbol = self.state, self.symbols[name]
        if symbol is None or symbol.kind != "macro":
            if text := self._in_new_syntax(name, rest):
                self._run_text(text)
                return
            table = self.symbols.all
            macros = (key for key, each in table.items() if each and each.kind == "macro")
            known = chain(map(str.lower, statements.ALL_KEYWORDS), macros)
            may_be_label = not rest or self.parse_line(rest).word.upper() in statements.ALL_KEYWORDS
            hint = state.suggest(name, known)
            raise StatementError(why_unknown(name, rest, hint, may_be_label=may_be_label))
        if state.wants_index:
            state.use(name)
        self.stack.call(Frame(symbol.value, Arguments(arguments), []), name, state.site)

    def _in_new_syntax(self, name: str, rest: str) -> str | None:
        if name and (definition := old_syntax.definition_of(rest)):
            old_syntax.note(self.state)
            return f"DEF {name}{definition}"
        keyword = old_syntax.new_spelling(name)
        return keyword and keyword + rest

    def _run_text(self, text: str) -> None:
        """Run statements that are expanded already. Their columns are not the source's."""
        for statement in self.parse_line(text).statements:
            try:
                handler, arguments = statement.action or self._prepare(statement)
                handler(self if statement.is_control else self.state, *arguments)
            except StatementError as error:
                error.column = 0
                raise

    def brackets(self, text: str) -> None:
        """Run a line that has `[[` or `]]`."""
        first, *others = fragment_literals.cut(text)
        if others:
            self.stack.enter_text("\n".join([first, *others]), self.state.site.line)
        elif text.startswith(fragment_literals.CLOSE):
            text, self.state.origin = self.literals.close(text)
            self._run_text(text)
        else:
            self.literals.open(text)

    def shift(self, places: Expression | None = None) -> None:
        self.stack.shift(self.state.evaluate_constant(places) if places else 1)

    def include(self, file: Expression) -> None:
        state = self.state
        state.is_replayable = False
        source = state.read_include(text_of(state.evaluate_string(file)), file.column)
        self.stack.include(self.stack.frame_of(source), state.site)


_CONTROLS: dict[str, Callable[..., None]] = {
    "": Expander.call,
    fragment_literals.OPEN: Expander.brackets,
    "INCLUDE": Expander.include,
    "SHIFT": Expander.shift,
    "BREAK": lambda expander: expander.stack.leave_loop(),
}
