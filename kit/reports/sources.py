"""The files of source that went into a program, and their names on a page."""

from fnmatch import fnmatch
from pathlib import Path

from beamkit_asm.program import Program
from beamkit_asm.source import SourceFile, printable
from kit.build import Build


def files_of(program: Program) -> dict[str, SourceFile]:
    """By name: those that the build was given, and each include that made a label or a byte."""
    found: dict[str, SourceFile] = {}
    for source in program.every_source:
        found.setdefault(source.name, source)
    # What an assembler makes up for itself has a name such as "<program header>".
    return {name: source for name, source in found.items() if not fnmatch(name, "<*>")}


def short_name(file: str, build: Build) -> str:
    """From the project's folder, so that a page which is shared does not tell where that is."""
    path, folder = Path(file).resolve(), build.project.folder.resolve()
    return printable(
        path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name
    )
