"""What the machine is given to run: a .xex, a disk or a cartridge, and the files behind D:."""

from contextlib import suppress
from dataclasses import dataclass, field

from beamkit_asm.errors import KitError
from beamkit_asm.formats import atr, dos2, xex
from beamkit_asm.location import Location
from beamkit_emu.machines.atari import cartridge_kinds
from kit.errors import errors_about
from kit.firmware.atari import cartridge_file, loaders
from kit.firmware.atari.drive import Drive
from kit.firmware.atari.file_store import FileStore, ProjectFolder
from kit.project.build import Build

AUTORUN = "AUTORUN.SYS"
LONGEST_STARTER = 8192  # a longer AUTORUN.SYS may be a BASIC of its own
TOKENISED_BASIC = b"\0\0\0\1"  # how a saved program starts


@dataclass
class Media:
    executable: loaders.Executable | None = None
    cartridge: cartridge_kinds.Cartridge | None = None
    drive: Drive = field(default_factory=Drive)
    files: FileStore = field(default_factory=lambda: FileStore({}))
    wants_basic: bool = False
    basic_program: bytes = b""  # as SAVE writes it

    def warnings(self) -> list[str]:
        lost = self.executable.lost if self.executable else ()
        found = [
            f"the segment at ${address:04X} reaches the ROM, where its bytes were lost; "
            "switch the ROM out from an INITAD routine first"
            for address in sorted(lost)
        ]
        if self.cartridge and self.cartridge.is_guessed:
            kind = self.cartridge.kind.name
            found.append(f"a bare ROM does not say how it switches banks, and was taken for {kind}")
        return [*found, *sorted(self.drive.failures), *sorted(self.files.failures)]


def of_build(build: Build) -> Media:
    source, image = build.project.sources[0], build.image()
    suffix = source.suffix.lower()
    is_cartridge = suffix in build.project.platform.cartridges
    with errors_about(source):
        if suffix == ".atr":
            return _of_disk(atr.read(image))
        files = FileStore(ProjectFolder(build))
        if build.project.is_basic:
            return Media(files=files, wants_basic=True, basic_program=image)
        if cartridge := cartridge_file.read(image) if is_cartridge else _assembled_cartridge(build):
            return Media(cartridge=cartridge, files=files)
        return Media(loaders.Executable(xex.read(image)), files=files)


def _assembled_cartridge(build: Build) -> cartridge_kinds.Cartridge | None:
    """Source makes a cartridge if it has no .xex headers, and ends as a cartridge does."""
    program = build.last_stage
    is_bare = not (program.executable or b"").startswith(xex.SIGNATURE)
    if is_bare and program.piece_at(Location(cartridge_kinds.PRESENT)):
        with suppress(KitError):
            return cartridge_file.read(program.executable or program.binary)
    return None


def _of_disk(disk: atr.Disk) -> Media:
    """If a disk cannot boot but has a program on it, run that as its DOS would have."""
    files = dos2.read(disk)
    programs = [name for name, data in files.items() if data.startswith(xex.SIGNATURE)]
    starter = files.get(AUTORUN, b"RUN")  # a starter for BASIC types RUN, often stored backwards
    has_basic = any(data.startswith(TOKENISED_BASIC) for data in files.values())
    wants_basic = (
        has_basic and len(starter) < LONGEST_STARTER and (b"RUN" in starter or b"NUR" in starter)
    )
    media = Media(drive=Drive(disk), files=FileStore(files), wants_basic=wants_basic)
    if not loaders.can_boot(disk) and (AUTORUN in programs or len(programs) == 1):
        name = AUTORUN if AUTORUN in programs else programs[0]
        media.executable, media.wants_basic = loaders.Executable(xex.read(files[name])), False
    return media
