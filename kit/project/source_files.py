"""The files of source that went into a program, and their names on a page."""

from fnmatch import fnmatch
from pathlib import Path

from beamkit_asm.program import Program
from beamkit_asm.source import SourceFile, printable
from kit.paths import real_path


def files_of(program: Program) -> dict[str, SourceFile]:
    """Each source file by its name, without those that the assembler made up."""
    found: dict[str, SourceFile] = {}
    for source in program.every_source:
        found.setdefault(source.name, source)
    return {name: source for name, source in found.items() if not is_made_up(name)}


def is_made_up(file: str) -> bool:
    """What an assembler writes for itself has a name such as "<program header>"."""
    return fnmatch(file, "<*>")


def short_name(file: str, folder: Path) -> str:
    """A file's path from the project's folder, or only its name if it is outside."""
    path, folder = real_path(Path(file)), real_path(folder)
    is_inside = path.is_relative_to(folder) and not is_made_up(file)
    return printable(path.relative_to(folder).as_posix() if is_inside else Path(file).name)
