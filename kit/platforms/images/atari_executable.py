"""Makes a .xex of a program, with a run address if the source gives none."""

from beamkit_asm.errors import KitError
from beamkit_asm.formats import xex
from beamkit_asm.program import Program
from kit.platforms.images.memory import blocks_of


def make(program: Program) -> bytes:
    if program.executable is not None:
        return program.executable
    if program.linked is not None and program.linked.startswith(xex.SIGNATURE):
        return program.linked
    saved = [file for file in program.files if file.assembled]
    blocks = [(file.load & 0xFFFF, file.data) for file in saved] or blocks_of(program)
    # What INITAD calls must be in memory by then.
    segments = sorted(map(xex.Segment._make, blocks), key=lambda each: each.sets(xex.INITAD))
    if not any(segment.data for segment in segments):
        raise KitError("the source assembles no code")
    has_code = any(piece.opcode for piece in program.pieces)
    if has_code and not any(segment.sets(xex.RUNAD) for segment in segments):
        starts = (file.execute & 0xFFFF for file in saved if file.execute != file.load)
        segments.append(xex.run_segment(next(starts, None) or _entry(program)))
    return xex.write(segments)


def _entry(program: Program) -> int:
    """Saved code may load somewhere other than where it was assembled."""
    entry = program.entry
    for file in program.files:
        if file.assembled_at is not None and 0 <= entry - file.assembled_at < len(file.data):
            return (file.load + entry - file.assembled_at) & 0xFFFF
    return entry
