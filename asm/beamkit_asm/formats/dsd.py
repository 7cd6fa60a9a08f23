"""Double-sided Acorn DFS disc images, which hold a track of each side in turn."""

from beamkit_asm.formats.dfs import SECTOR, TRACK_SECTORS, Catalogue

SUFFIX = ".dsd"
TRACK = TRACK_SECTORS * SECTOR


def sides(image: bytes) -> list[bytes]:
    tracks = [image[start : start + TRACK] for start in range(0, len(image), TRACK)]
    return [b"".join(tracks[0::2]), b"".join(tracks[1::2])]


def interleave(first: bytes, second: bytes) -> bytes:
    return b"".join(
        side[start : start + TRACK].ljust(TRACK, b"\0")
        for start in range(0, max(len(first), len(second)), TRACK)
        for side in (first, second)
    )


def from_single_side(image: bytes) -> bytes:
    """The other side is formatted and empty. Readers tell the number of tracks from the size."""
    blank = Catalogue()
    return interleave(image, blank.pack().ljust(blank.sectors * SECTOR, b"\0"))
