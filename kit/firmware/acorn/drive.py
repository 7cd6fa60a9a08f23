"""The first drive and the disc in it. Its sides are drives 0 and 2."""

from typing import Self

from beamkit_asm.formats import dsd, ssd
from beamkit_asm.formats.dfs import CATALOGUE, SECTOR, TRACK_SECTORS, Catalogue, sectors_for
from kit.errors import RunError
from kit.firmware.acorn.workspace import Workspace
from kit.firmware.versions import Change, VersionedFiles
from kit.project.build import Build

SPIN_SECONDS = 2.4  # the controller stops the motor after twelve idle turns
NO_DRIVE = 0xFF
SIDES = "front", "back"


class Drive:
    def __init__(self, image: bytes = b"", suffix: str = ssd.SUFFIX) -> None:
        self.suffix = suffix
        self.original = dsd.sides(image) if suffix == dsd.SUFFIX else [image]
        self.sizes = [_formatted_sectors(side) for side in self.original]
        self.versions = VersionedFiles(dict(zip(SIDES, self.original, strict=False)))

    @classmethod
    def of(cls, build: Build) -> Self:
        settings = build.project
        is_disc = settings.is_image and not settings.is_basic
        suffix = settings.sources[0].suffix.lower() if is_disc else ssd.SUFFIX
        return cls(build.image(), suffix)

    def spin(self, workspace: Workspace, drive: int) -> None:
        """Keep the motor on. If it had stopped, forget the catalogue: the disc may be another."""
        if drive % 2 or not self.original[0]:
            raise RunError(f"drive {drive} has no disc, and a real machine would wait for one")
        clock = workspace.model.state.clock
        if clock >= workspace["motor_stops"]:
            workspace["catalogue_drive"] = NO_DRIVE
        workspace["motor_stops"] = clock + int(SPIN_SECONDS * workspace.model.clocks_per_second)

    def sectors(self, drive: int) -> int:
        return self.sizes[drive // 2] if drive // 2 < len(self.sizes) else 0

    def read(self, workspace: Workspace, drive: int, start: int, length: int) -> bytes:
        """`start` is in bytes. An image may leave out the unused end of a disc."""
        return self._side(workspace, drive)[start : start + length].ljust(length, b"\0")

    def write(self, workspace: Workspace, drive: int, sector: int, data: bytes) -> None:
        self.patch(workspace, drive, sector * SECTOR, data + bytes(-len(data) % SECTOR))

    def patch(self, workspace: Workspace, drive: int, start: int, data: bytes) -> None:
        change = Change(SIDES[drive // 2], data, start)
        workspace["disc_version"] = self.versions.add(workspace["disc_version"], change)

    def image(self, workspace: Workspace) -> bytes:
        front, back = self._side(workspace, 0), self._side(workspace, 2)
        return dsd.interleave(front, back) if self.suffix == dsd.SUFFIX else front

    def _side(self, workspace: Workspace, drive: int) -> bytes:
        return self.versions.read(workspace["disc_version"], SIDES[drive // 2]) or b""


def _formatted_sectors(side: bytes) -> int:
    claimed = Catalogue.unpack(side).sectors if len(side) >= CATALOGUE else 0
    sectors = max(claimed, sectors_for(len(side)))
    return sectors + -sectors % TRACK_SECTORS
