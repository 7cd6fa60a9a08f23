"""Makes a cartridge of a program, without letting the header spoil any of it."""

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.formats import gb
from beamkit_asm.location import Location
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program


def make(program: Program) -> bytes:
    if program.executable is not None:  # The project has said what rgbfix is to do.
        return program.executable
    if program.piece_at(Location(gb.ENTRY)) is None:
        raise KitError(
            'there is no code at $0100, where a Game Boy starts; add SECTION "Header", ROM0[$100]'
        )
    if clash := next((piece for piece in program.pieces if _is_in_the_way(piece)), None):
        message = (
            f"this is at ${clash.address:04X}, in the cartridge's header; "
            "keep $0104-$014F free with `ds $150 - @, 0` after the entry point"
        )
        raise AssemblyError([Diagnostic("error", message, clash.origin)])
    return gb.write(program.binary.ljust(program.cartridge_rom, b"\0"), program.cartridge_ram)


def _is_in_the_way(piece: Piece) -> bool:
    """Source may give the header's fields itself, or fill them with any one byte."""
    if piece.opcode:
        return gb.LOGO_AT - len(piece.data) < piece.address < gb.HEADER_END
    if piece.address >= gb.TITLE or len(set(piece.data)) < 2:
        return False
    logo = enumerate(gb.LOGO, gb.LOGO_AT - piece.address)
    return any(0 <= at < len(piece.data) and piece.data[at] != byte for at, byte in logo)
