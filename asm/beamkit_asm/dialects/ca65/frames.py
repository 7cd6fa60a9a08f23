"""The source stack: the files, macro calls and .repeat blocks that are being read."""

from collections.abc import Sequence

from beamkit_asm.core import stack
from beamkit_asm.core.budget import check_line, check_nesting
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.lexer import Token, Tokens
from beamkit_asm.dialects.ca65.state import Line, State
from beamkit_asm.dialects.ca65.substitution import with_arguments, with_defines
from beamkit_asm.source import Origin, SourceFile, new_tuple

_TOKEN_COST = 4  # in characters, against the budget


class Frame(stack.Frame):
    """A file or a body of lines. A file is tokenised as it is read, since .feature changes how."""

    def __init__(self, text: SourceFile | Sequence[Line], conditions: int = 0) -> None:
        self.source = text if isinstance(text, SourceFile) else None
        self.body = () if isinstance(text, SourceFile) else text
        super().__init__(0, len(self.source.lines if self.source else self.body))
        self.conditions = conditions  # how many .ifs were open at its start
        self.arguments: dict[str, Tokens] = {}
        self.given: int | None = None  # how many arguments, if it is a macro call


class Stack(stack.SourceStack[Frame]):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state
        self.sources: dict[SourceFile, None] = {}  # every file that it has read
        self.calls = 0  # of macros, which makes each .local name unique
        self.is_exiting = False  # .exitmacro has been run, and its macro has yet to be left
        self.packages: set[str] = set()

    def open(self, source: SourceFile) -> None:
        self.sources[source] = None
        self.push(Frame(source))

    def next_line(self) -> Tokens | None:
        """The innermost frame's next line, or None at its end. Sets `state.origin`."""
        frame = self.frames[-1]
        if frame.source:
            tokens = self._next_in_file(frame, frame.source)
        elif self.is_exiting and frame.given is not None:
            self.is_exiting = False
            self.state.conditions.leave(frame.conditions)
            return None
        elif frame.index < frame.end:
            source, line, tokens = frame.body[frame.index]
            frame.index += 1
            self.state.origin = new_tuple(Origin, (source, line, 0, frame.expansion))
            if frame.arguments or frame.given is not None:
                tokens = with_arguments(tokens, frame.arguments, frame.given)
        else:
            return None
        if tokens:
            self.state.budget.spend(_TOKEN_COST * len(tokens))
        return tokens

    def _next_in_file(self, frame: Frame, source: SourceFile) -> Tokens | None:
        lines, scan = source.lines, self.state.scanner.scan
        for index in range(frame.index, frame.end):
            if lines[index].lstrip(" \t")[:1] not in ";" and (tokens := scan(lines[index])):
                frame.index = index + 1
                self.state.origin = new_tuple(Origin, (source, index + 1, 0, frame.expansion))
                goes_on = tokens[-1].kind in ("comment", "\\")
                return self._joined(frame, source, tokens) if goes_on else tokens
        frame.index = frame.end
        return None

    def _joined(self, frame: Frame, source: SourceFile, tokens: Tokens) -> Tokens:
        """A line goes on after a comment that spans lines, or a backslash if that is allowed."""
        state, held = self.state, list[Token]()
        endings = ["comment", *["\\"] * ("line_continuations" in state.features)]
        while tokens and tokens[-1].kind in endings:
            held += tokens[:-1]
            check_line(len(held))
            tokens = self._continuation(frame, source, tokens[-1])
            if not held:
                state.origin = Origin(source, frame.index, 0, frame.expansion)
        return [*held, *tokens]

    def _continuation(self, frame: Frame, source: SourceFile, ending: Token) -> Tokens:
        line, closer = frame.index, "*/" if ending.kind == "comment" else ""
        while frame.index < frame.end:
            text, frame.index = source.lines[frame.index], frame.index + 1
            if closer in text:
                rest = text[text.index(closer) + len(closer) :]
                return self.state.scanner.scan(rest.rjust(len(text)))
        if closer:
            origin = self.state.origin
            self.state.fail(Origin(source, line, ending.column), "this comment is never ended")
            self.state.origin = origin
        return ()

    def take_body(self, opening: str, closing: str) -> list[Line]:
        """Read the lines of a .macro or a .repeat, up to its end, without running them."""
        state, frame = self.state, self.frames[-1]
        origin, start = state.origin, frame.index
        lines = self._lines_until(opening, closing)
        if lines is None and opening == ".macro":  # An inner one may get its end from a .define.
            frame.index = start
            lines = self._lines_until("", closing)
        state.origin = origin
        if lines is None:
            raise StatementError(f"this {opening} has no {closing}", state.column)
        return lines

    def _lines_until(self, opening: str, closing: str) -> list[Line] | None:
        state, depth, lines = self.state, 1, []
        while depth and (tokens := self.next_line()) is not None:
            define = state.defines.get(tokens[0].text) if len(tokens) == 1 else None
            if define and [each.kind for each in define.body[0].tokens] == [closing]:
                tokens = with_defines(state, tokens)
            kinds = [token.kind for token in tokens]
            if state.is_later_version and closing == ".endmacro":
                del kinds[1:]
            if kinds[:1] != [".define"]:
                depth += (opening in kinds) - (closing in kinds)
            check_nesting(depth)
            if tokens := tokens if depth else tokens[: kinds.index(closing)]:
                lines.append(Line(state.site.source, state.site.line, tokens))
        return None if depth else lines
