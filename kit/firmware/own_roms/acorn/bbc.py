"""The Model B and the Master, whose own filing systems read the disc through a controller."""

from collections.abc import Mapping
from typing import Any, cast

from beamkit_asm.errors import KitError
from beamkit_asm.formats import dsd
from beamkit_asm.formats.dfs import SECTOR, sectors_for
from beamkit_emu.chips import floppy, mc146818
from beamkit_emu.machines.bbc.master.model import MasterWithRoms
from beamkit_emu.machines.bbc.with_roms.model import BbcMicroWithRoms
from beamkit_emu.machines.sideways import RAM_BANKS, SLOTS
from beamkit_emu.model import Model
from kit.firmware.acorn.master import cmos
from kit.firmware.own_roms.acorn import rom_set
from kit.firmware.own_roms.acorn.boot import AcornRoms
from kit.firmware.own_roms.acorn.rom_set import IS_LANGUAGE, TYPE, RomSet
from kit.project.outputs import DiscImage

# To tell which controller a filing system is for, look for a write to one of these registers.
PARAMETER_8271, DATA_1770, MASTER_DATA_1770 = 0xFE81, 0xFE87, 0xFE2B
TITLE = 9  # in a paged ROM
MASTER_SLOTS = {
    title: slot
    for slot, title in enumerate(
        b"DFS,VIEWSHEET,EDIT,BASIC,ACORN ADFS,VIEW,TERMINAL".split(b","), 9
    )
}

WithDrive = BbcMicroWithRoms | MasterWithRoms


class RomsWithDrive(AcornRoms):
    def insert_disc(self, model: WithDrive) -> None:
        if len(self.drive.original[0]) > floppy.SIDE:
            raise KitError(f"the disc has more than the drive's {floppy.TRACKS} tracks")
        floppy.insert(model.floppy, self.drive.original)

    def is_drive_idle(self, model: WithDrive) -> bool:
        return model.is_drive_idle

    def disc_image(self, model: Model[Any]) -> DiscImage:
        """An image may leave out the unused end of a disc."""
        surfaces, sides = floppy.surfaces(cast(WithDrive, model).floppy), []
        for side, original in zip(surfaces, self.drive.original, strict=False):
            used = SECTOR * sectors_for(len(side.tobytes().rstrip(b"\0")))
            sides.append(side[: max(len(original), used)].tobytes())
        return DiscImage(self.drive.suffix, dsd.interleave(*sides) if len(sides) > 1 else sides[0])


class ModelBRoms(RomsWithDrive):
    machine: type[Model[Any]] = BbcMicroWithRoms

    def fit(self, model: BbcMicroWithRoms, roms: RomSet) -> Mapping[int, bytes]:
        if not roms.writes_to(PARAMETER_8271) and not roms.writes_to(DATA_1770):
            raise KitError(
                "none of the ROMs can read the disc; "
                "add a DFS, such as Acorn's 1.20 or 2.26, with another --rom"
            )
        model.state.has_1770 = not roms.writes_to(PARAMETER_8271)
        self.insert_disc(model)
        return rom_set.in_slots(roms.images, reversed(range(SLOTS)))


class MasterRoms(RomsWithDrive):
    machine = MasterWithRoms
    key_indices = 0x2D7, 0x2E0

    def fit(self, model: MasterWithRoms, roms: RomSet) -> Mapping[int, bytes]:
        slots = _master_slots(roms.images)
        if MASTER_SLOTS[b"TERMINAL"] not in slots:
            raise KitError(
                "a Master's MOS goes on into its Terminal ROM; add that with another --rom, "
                "or give the whole image of 128 KiB"
            )
        discs = [n for n, image in slots.items() if _is_disc_filing_system(image)]
        if not discs:
            raise KitError("none of the ROMs can read the disc; add the Master's DFS with --rom")
        languages = [n for n, image in slots.items() if image[TYPE] & IS_LANGUAGE]
        language = next((n for n in languages if _title(slots[n]) == b"BASIC"), languages[-1])
        model.state.rtc.registers[mc146818.RAM :] = cmos.settings(discs[0], language)
        self.insert_disc(model)
        return slots


def _master_slots(images: list[bytes]) -> dict[int, bytes]:
    """MOS 3.50 has parts of itself in Acorn's other ROMs, so those go in their usual slots."""
    slots: dict[int, bytes] = {}
    others = []
    for image in images:
        if (usual := MASTER_SLOTS.get(_title(image))) and usual not in slots:
            slots[usual] = image
        else:
            others.append(image)
    free = (n for n in reversed(range(MASTER_SLOTS[b"TERMINAL"])) if n not in (*slots, *RAM_BANKS))
    return slots | rom_set.in_slots(others, free)


def _title(image: bytes) -> bytes:
    return image[TITLE:].partition(b"\0")[0].upper()


def _is_disc_filing_system(image: bytes) -> bool:
    return rom_set.writes_to(image, MASTER_DATA_1770) and b"ADFS" not in _title(image)
