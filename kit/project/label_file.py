"""What another tool's label or debug file adds to a program."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from beamkit_asm.annotations import comments
from beamkit_asm.dialects import DIALECTS
from beamkit_asm.errors import KitError
from beamkit_asm.files import Files, Inputs
from beamkit_asm.garbage import garbage_collection_paused
from beamkit_asm.program import Program
from kit.project.project import Project

FILES_KEPT = 4


def with_labels(program: Program, path: Path, files: Files, settings: Project) -> Program:
    """Adds the file's labels to a program. An image, which has no lines, gets its lines too."""
    if not settings.is_image:
        return _read(program, path, None, files)
    image, platform = settings.sources[0], settings.platform
    last = _last_read(files.current_folder, files.folders, path, image, platform.name)
    if not (last and files.are_unchanged(last[0][0])):
        start = len(files.log)
        bare = Program(instructions=platform.instructions, memory_map=platform.memory_map)
        found = _read(bare, path, image, files)
        last[:] = [(files.asked_since(start), found)]
    found = last[0][1]
    if found.warnings:  # a file that was not found may since have come, in any folder
        last.clear()
    own = found.for_caller()
    vars(own).update(
        warnings=[*program.warnings, *found.warnings], idle_defines=program.idle_defines
    )
    return own


@lru_cache(FILES_KEPT)
def _last_read(*key: object) -> list[tuple[Inputs, Program]]:
    """A slot for the last result, so that each test's boot need not read a large file again."""
    return []


def _read(program: Program, path: Path, image: Path | None, files: Files) -> Program:
    from beamkit_asm import debug_files  # which a build with no such file need not wait for
    from beamkit_asm.debug_files.file_finder import FileFinder

    finder = FileFinder(path, image, files, program.instructions)
    with garbage_collection_paused():
        found = debug_files.read("\n".join(map(str.rstrip, files.read_text(path).lines)), finder)
        if not (found.labels or found.constants or found.statements):
            raise KitError(f"{path} holds no labels in any format that is supported")
        program = found.added_to(program)
    program = replace(program, warnings=[*program.warnings, *finder.warnings])
    return _with_annotations(program) if image and program.pieces else program


def _with_annotations(program: Program) -> Program:
    syntax = DIALECTS[program.dialect].strings_and_comments
    found = [each for source in program.sources for each in comments.in_file(source, syntax)]
    if not found:
        return program
    from beamkit_asm.bounds import analysis  # slow to load, and most programs need none

    return analysis.checked(program, found)
