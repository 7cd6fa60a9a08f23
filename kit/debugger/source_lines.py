"""Lines of source, and the instructions that they made."""

from collections.abc import Sequence
from pathlib import PurePath

from beamkit_asm.diagnostics import suggestion
from beamkit_asm.location import FIRST_OVERLAY, Location
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program
from beamkit_asm.source import Expansion, SourceFile
from kit.errors import UsageError
from kit.project import source_files


def find_file(programs: Sequence[Program], name: str) -> SourceFile:
    """A source file, by its whole name as messages give it, or by the end of that name."""
    files = {key: file for each in programs for key, file in source_files.files_of(each).items()}
    parts = PurePath(name).parts
    matches = [each for each in files if PurePath(each).parts[-len(parts) :] == parts]
    if name in files or len(matches) == 1:
        return files[name if name in files else matches[0]]
    if matches:
        raise UsageError(f"'{name}' could be any of: {', '.join(matches)}")
    hint = suggestion(name, [PurePath(each).name for each in files])
    raise UsageError(f"the program has no source file called '{name}'{hint}")


def starts(program: Program) -> dict[int, list[Piece]]:
    """The instructions that begin a line of source, by address."""
    if not program.line_starts:
        raise UsageError("the program has no lines of source to step to")
    return program.line_starts


def piece_at(program: Program, location: Location) -> Piece | None:
    """What made the byte at a location that a machine has given. None once it is overwritten."""
    return program.piece_at(location) if location.overlay >= FIRST_OVERLAY else None


def is_instruction_at(piece: Piece, location: Location) -> bool:
    """False if the piece is data, or if the location is in its middle."""
    return bool(piece.opcode) and piece.address == location.address


def first_from(program: Program, file: str, line: int) -> int | None:
    """The first line at or after `line` that has an instruction."""
    return min((each for each in entries(program, file) if each >= line), default=None)


def entries(program: Program, file: str) -> dict[int, list[Piece]]:
    """Each line's first instruction in each expansion. A macro's call counts as its start."""
    found: dict[int, list[Piece]] = {}
    before: set[tuple[int, Expansion | None]] = set()
    for piece in program.pieces:
        if piece.opcode:
            origins = [piece.origin, *(link.site for link in piece.origin.chain())]
            lines = {(each.line, each.expansion) for each in origins if each.file == file}
            for line, _ in lines - before:
                found.setdefault(line, []).append(piece)
            before = lines
    return found
