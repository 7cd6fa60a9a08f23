"""Builds, and all that is kept from one to the next."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from beamkit_asm import checks
from beamkit_asm.core.caches import Caches
from beamkit_asm.core.index import Index
from beamkit_asm.core.job import Define, FlagError, Job, SourceSettings, Target
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.dialects import Dialect
from beamkit_asm.errors import KitError
from beamkit_asm.files import Files, Inputs
from beamkit_asm.garbage import garbage_collection_paused
from beamkit_asm.hardware import MemoryMap
from beamkit_asm.program import Program
from beamkit_asm.source import SourceFile

T = TypeVar("T")

VERSIONS_KEPT = 4  # of a build or a unit, for tests that take turns with several sets of defines


@dataclass(frozen=True)
class Result:
    diagnostics: Sequence[Diagnostic]
    program: Program | None = None  # if there is no error
    index: Index | None = None  # if it was asked for. After errors it has what could be read.
    # After errors, what was assembled in spite of them. Its addresses and sizes may be wrong,
    # unless it `is_linked`, and only the checks that come after that have failed.
    draft: Program | None = None
    is_linked: bool = False
    is_complete: bool = False  # no fatal error kept part of the source from being read
    code: Sequence[SourceFile] = ()  # every source file that was read

    def require_program(self) -> Program:
        if self.program is None:
            raise AssemblyError(self.diagnostics)
        return self.program.for_caller()


class _Kept(NamedTuple, Generic[T]):
    settings: object
    inputs: Inputs
    code: Sequence[SourceFile]
    product: T


class Workspace:
    """Builds one project, and reuses whatever has not changed since an earlier build."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._caches = Caches()
        self._kept: defaultdict[object, deque[_Kept[Any]]] = defaultdict(
            lambda: deque(maxlen=VERSIONS_KEPT)
        )

    def build(
        self,
        paths: Sequence[Path],
        dialect: Dialect,
        files: Files,
        defines: Mapping[str, Define] | None = None,
        target: Target | None = None,
        *,
        own_settings: Mapping[int, SourceSettings] | None = None,
        wants_index: bool = False,
        is_cancelled: Callable[[], bool] = bool,
    ) -> Result:
        """Bad source gives a result too. `own_settings` are by position in `paths`.

        Raises OSError if a file that was given cannot be read, FlagError, or Cancelled.
        """
        job = Job(files, defines or {}, target or Target(), self._caches, wants_index, is_cancelled)
        try:
            with self._lock, garbage_collection_paused():
                return self._reused(
                    ("build", dialect, *paths),
                    job,
                    lambda: self._build(paths, dialect, job, own_settings or {}),
                    lambda result: result.program is not None,
                    (own_settings or {}, job.target.memory_map),
                )
        except FlagError:
            raise
        except KitError as error:
            return Result([Diagnostic("error", str(error), None)])

    def _build(
        self,
        paths: Sequence[Path],
        dialect: Dialect,
        job: Job,
        own_settings: Mapping[int, SourceSettings],
    ) -> Result:
        for path in paths:
            _source(path, dialect, job)
        units: list[ObjectUnit[Any]] = []
        for number, group in enumerate(
            [[path] for path in paths] if dialect.has_linker else [paths]
        ):
            if not units or units[-1].is_complete:
                own = own_settings.get(number)
                units.append(self._unit(group, dialect, job.with_settings(own) if own else job))
        linker = dialect.front_end.Linker(job, units)
        program = linker.link()
        index = linker.index() if job.wants_index else None
        result = Result(
            linker.diagnostics,
            index=index,
            is_complete=not linker.has_stopped,
            code=list(dict.fromkeys(job.code)),
        )
        if program is None or linker.has_error:
            return replace(result, draft=linker.draft)
        program = replace(
            program,
            warnings=linker.diagnostics,
            defines=tuple(job.defines),
            dialect=dialect.name,
            instructions=job.target.instructions,
            memory_map=job.target.memory_map,
        )
        try:
            program = checks.checked(program, dialect, job)
        except AssemblyError as error:
            return replace(result, diagnostics=error.diagnostics, draft=program, is_linked=True)
        return replace(result, diagnostics=program.warnings, program=program, is_linked=True)

    def _unit(self, paths: Sequence[Path], dialect: Dialect, job: Job) -> ObjectUnit[Any]:
        return self._reused(
            ("unit", dialect, *paths),
            job,
            lambda: dialect.front_end.assemble(
                [_source(path, dialect, job) for path in paths], job
            ),
            lambda unit: all(each.severity != "error" for each in unit.diagnostics),
        )

    def _reused(
        self,
        key: object,
        job: Job,
        make: Callable[[], T],
        is_sound: Callable[[T], bool],
        more_settings: object = None,
    ) -> T:
        """What `make` gave before, if all that it read is the same. Errors are never kept."""
        # True, 1 and 1.0 are equal, but are not the same define.
        folders = job.files.current_folder, job.files.folders
        target = job.target._replace(memory_map=MemoryMap())  # no unit reads that
        settings = repr(job.defines), target, folders, job.wants_index, repr(more_settings)
        versions: deque[_Kept[T]] = self._kept[key]
        for kept in [each for each in versions if each.settings == settings]:
            if job.caches.are_latest(kept.code) and job.files.are_unchanged(kept.inputs):
                job.code += kept.code
                return kept.product
            versions.remove(kept)
        inputs, code, clock_reads = len(job.files.log), len(job.code), len(job.clock_reads)
        product = make()
        if is_sound(product) and len(job.clock_reads) == clock_reads:
            versions.append(
                _Kept(settings, job.files.asked_since(inputs), job.code[code:], product)
            )
        return product


def _source(path: Path, dialect: Dialect, job: Job) -> SourceFile:
    """An object file has no lines, and the dialect reads it by its name."""
    is_object = path.suffix in dialect.object_suffixes
    return SourceFile(str(path), []) if is_object else job.read_code(path)
