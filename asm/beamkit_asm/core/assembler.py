"""What every dialect needs while it runs a source file, and the object unit that this becomes."""

import re
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from beamkit_asm import letter_case
from beamkit_asm.core.budget import Budget
from beamkit_asm.core.index import Branch, Mention, index_of_unit, spans_of
from beamkit_asm.core.job import Job
from beamkit_asm.core.reporter import Reporter, SilentError
from beamkit_asm.core.symbols import Kind, Symbol
from beamkit_asm.core.unit import Assertion, DefineUse, Export, Fragment, ObjectUnit
from beamkit_asm.diagnostics import FatalError, StatementError
from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin, SourceFile

L = TypeVar("L")

# As any assembler spells it, since source for another is the usual cause.
_INCLUDE = re.compile(r"""\s*[.#!]?(include|icl)(\s*["'<]|\s+[^\s=:;])""", re.IGNORECASE)


class Assembler(Reporter):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self.budget = Budget(job.stop_if_cancelled)
        self.wants_index = job.wants_index
        self.fragments: list[Fragment] = []
        self.exports: list[Export] = []
        self.assertions: list[Assertion] = []
        self.printed: list[str] = []
        self.define_uses: list[DefineUse] = []
        self.mentions: list[Mention] = []
        self.branches: list[Branch] = []

    @property
    def site(self) -> Origin:
        """Where the statement that is being assembled is written."""
        assert self.origin
        return self.origin

    def print(self, text: str) -> None:
        self.budget.spend(len(text))
        self.printed.append(text)

    def object_unit(
        self, sources: Sequence[SourceFile], symbols: Mapping[str, Symbol], layout: L
    ) -> ObjectUnit[L]:
        index = None
        if self.wants_index:
            index = index_of_unit(self.mentions, self.branches, self.bind, self.symbol_of)
        return ObjectUnit(
            sources=sources,
            fragments=self.fragments,
            layout=layout,
            symbols=symbols,
            exports=self.exports,
            assertions=self.assertions,
            diagnostics=self.diagnostics,
            printed="".join(self.printed),
            define_uses=list(dict.fromkeys(self.define_uses)),
            output=self.budget.output,
            is_complete=not self.has_stopped,
            index=index,
        )

    # Files

    def _find(self, name: str, column: int, folders: Sequence[Path] = ()) -> Path:
        """A file that the source names, in `folders` or else in the build's."""
        self.budget.include()
        try:
            path = self.job.files.find(name, folders)
            self.job.files.read_bytes(path)
        except (OSError, ValueError) as error:
            reason = str(getattr(error, "strerror", None) or error)
            beside = Path(self.site.file).parent
            if isinstance(error, FileNotFoundError) and letter_case.matches(beside, name):
                reason += f". Paths start from the project's folder; to find this, add -I {beside}"
            raise StatementError(f"cannot read '{name}': {reason}", column) from None
        return path

    def read_binary(self, name: str, column: int, folders: Sequence[Path] = ()) -> bytes:
        return self.job.files.read_bytes(self._find(name, column, folders))

    def read_include(self, name: str, column: int, folders: Sequence[Path] = ()) -> SourceFile:
        """A missing include is fatal. Otherwise each name that it defines would be an error too."""
        try:
            return self.job.read_code(self._find(name, column, folders))
        except (StatementError, KitError) as error:
            raise FatalError(str(error), column) from None

    def report(self, error: StatementError | RecursionError) -> None:
        """An include that is refused is fatal, as a missing one is."""
        if isinstance(error, StatementError):
            written = self.site.source.lines[self.site.line - 1] if self.origin else ""
            if _INCLUDE.match(written):
                self.refuse_include(error)
        super().report(error)

    def refuse_include(self, error: StatementError) -> None:
        unknown = "this file's name is not known here; put it in quotes, or define it above"
        message = unknown if isinstance(error, SilentError) else error.message
        raise FatalError(message, error.column) from None

    def open_folders(self) -> list[Path]:
        """The folders of the files being read, innermost first.

        A macro's own file does not count.
        """
        places = self.site.with_sites()
        files = (each for each in places if not each.expansion or each.expansion.kind == "include")
        return [Path(each.file).parent for each in files]

    # Defines

    def note_read(self, name: str) -> None:
        """The source has asked for this define's value, or whether it is defined."""
        self.define_uses.append(DefineUse(name, None))

    def note_replaced(self, name: str) -> None:
        """The source's own symbol hides or replaces this define."""
        self.define_uses.append(DefineUse(name, self.site))

    # The index. These are only for a build that wants one.

    def mention(
        self,
        key: Hashable,
        name: str,
        written: str,
        column: int,
        defines: Kind | None = None,
        origin: Origin | None = None,
    ) -> None:
        if origin := origin or self.origin:
            for span in spans_of(written, origin, column)[: 1 if defines else None]:
                self.mentions.append(Mention(key, name, span, defines))

    def mention_path(
        self, key: str, name: str, written: str, column: int, defines: Kind | None = None
    ) -> None:
        """For a dialect whose keys are dotted paths. `draw.loop` mentions `draw` too."""
        if "." not in written:
            self.mention(key, name, written, column, defines)
            return
        spans = spans_of(written, self.site, column)[: 1 if defines else None]
        while written:
            written, dot, part = written.rpartition(".")
            for span in spans if part else ():
                start = span.start + len(written + dot)
                own = span._replace(start=start, end=start + len(part))
                self.mentions.append(
                    Mention(key, name, own if span.start < span.end else span, defines)
                )
            key, name, defines = key.rpartition(".")[0], name.rpartition(".")[0], None

    def symbol_of(self, key: Hashable) -> Symbol | None:
        """The symbol that a definition's key stands for."""
        return key if isinstance(key, Symbol) else None

    def bind(self, key: Hashable) -> Hashable:
        """The key of the definition that a use means, now that all of them are known."""
        return key

    def note_branch(self, source: SourceFile, first: int, last: int, is_taken: bool) -> None:
        """Note a branch of a condition.

        `first` and `last` are the lines of the keywords around it.
        """
        self.branches.append(Branch(source.name, range(first + 1, last), is_taken))
