"""What a build needs at every statement, whichever dialect reads it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from beamkit_asm.diagnostics import LimitError, StatementError, suggestion
from beamkit_asm.dialects.budget import Budget
from beamkit_asm.limits import MAX_EXPRESSION_DEPTH, MAX_OUTPUT, MAX_STRING
from beamkit_asm.reporter import Reporter
from beamkit_asm.source import Files, Origin

MOST_SUGGESTIONS = 20  # Each one searches all the names.
TOO_DEEP = f"an expression, with those of its symbols, may nest at most {MAX_EXPRESSION_DEPTH} deep"


class BuildContext(Reporter):
    def __init__(self, files: Files, defines: Iterable[str] = ()) -> None:
        super().__init__()
        self.unread_defines: dict[str, Origin | None] = dict.fromkeys(defines)
        self.files = files
        self.budget = Budget()
        self.printed: list[str] = []
        self._output = self._suggestions = 0

    def fail(self, origin: Origin | None, message: str) -> None:
        self.origin = origin
        self.note("error", message, 0)

    def survive(self, error: StatementError | RecursionError) -> None:
        """Report a fault, unless going on could take for ever."""
        if isinstance(error, RecursionError):
            raise LimitError(TOO_DEEP) from None
        if isinstance(error, LimitError):
            raise error
        self.report(error)

    @contextmanager
    def at(self, origin: Origin | None) -> Iterator[None]:
        """For work that was put off."""
        self.origin = origin
        try:
            yield
        except (StatementError, RecursionError) as error:
            self.survive(error)

    def note_read(self, name: str) -> None:
        """The source has asked for this define's value, or whether it is defined."""
        self.unread_defines.pop(name, None)

    def note_definition(self, name: str) -> None:
        """If a define has this name, the source's own symbol hides or replaces it."""
        if name in self.unread_defines:
            self.unread_defines[name] = self.unread_defines[name] or self.origin

    def suggest(self, name: str, known: Iterable[str]) -> str:
        self._suggestions += 1
        return suggestion(name, known) if self._suggestions <= MOST_SUGGESTIONS else ""

    def print(self, text: str) -> None:
        self.budget.spend(len(text))
        self.printed.append(text)

    def count_output(self, length: int, column: int = 0) -> None:
        self._output += length
        if self._output > MAX_OUTPUT:
            raise LimitError(f"a build may make at most {MAX_OUTPUT >> 20} MiB", column)

    def open_folders(self) -> list[Path]:
        """Those of the files being read, innermost first. A macro's own file may not be one."""
        assert self.origin
        places = [self.origin, *(link.site for link in self.origin.chain())]
        in_files = (each for each in places if not each.expansion or each.expansion.is_include)
        return [Path(each.file).parent for each in in_files]

    def find_in(self, folders: Sequence[Path], name: str, column: int) -> Path:
        self.budget.include()
        try:
            return self.files.find_named(name, None, folders)
        except ValueError as error:
            raise StatementError(str(error), column) from None


def check_string(length: int) -> None:
    if length > MAX_STRING:
        raise LimitError(f"a string may have at most {MAX_STRING:,} bytes")
