"""Files and lines as an editor names them."""

from dataclasses import dataclass
from pathlib import Path

from beamkit_asm.files import Files
from beamkit_asm.source import Origin, SourceFile
from kit.dap.connection import Json
from kit.errors import UsageError
from kit.machine.machine import Machine
from kit.paths import real_path
from kit.project import source_files


@dataclass
class Sources:
    first_line: int = 1  # 0 if the editor counts from 0
    first_column: int = 1

    def line_from_editor(self, line: int) -> int:
        return line - self.first_line + 1

    def line_for_editor(self, line: int) -> int:
        return line + self.first_line - 1

    def place(self, origin: Origin | None) -> Json:
        if not origin or source_files.is_made_up(origin.file):
            return {}
        path = Path(origin.file).absolute()
        return {
            "source": {"name": path.name, "path": str(path)},
            "line": self.line_for_editor(origin.line),
            "column": origin.column + self.first_column,
        }


def as_built(path: Path, machine: Machine) -> SourceFile:
    """The program's copy of a file. Raises UsageError if the disk now has other text."""
    programs, wanted = (each.program for each in machine.processors), real_path(path)
    files = (each for program in programs for each in source_files.files_of(program).values())
    found = next((each for each in files if real_path(Path(each.name)) == wanted), None)
    if not found:
        raise UsageError("this file is not part of the program that is running")
    if list(Files(path.parent).read_source(path).lines) != list(found.lines):
        raise UsageError("this file has changed since the last build that worked")
    return found
