"""Boots the X16's own ROM, and has its BASIC load and run the program.

The ROM's drivers meet the SMC, the clock and the controller on their wires. Its DOS and the SD card
are left out: the KERNAL's ten calls for the Commodore bus are served from the project's folder.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from beamkit_asm.errors import KitError
from beamkit_asm.formats import prg
from beamkit_emu.machines.x16.board import (
    ROM,
    ROM_BANK_SIZE,
    ROM_BANKS,
    RTS,
    STP,
)
from beamkit_emu.machines.x16.model import CommanderX16
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import APPROXIMATE, SYSTEM
from kit.errors import RunError, errors_about
from kit.firmware import run_loop
from kit.firmware.base import forget_unemulated
from kit.firmware.memory import pushed_word
from kit.firmware.x16.base import X16Firmware
from kit.firmware.x16.drive import bus
from kit.firmware.x16.drive.card import Records
from kit.firmware.x16.drive.volume import Reply
from kit.project.build import Build

READST, CHRIN = 0xFFB7, 0xFFCF
SIGNATURE_ADDRESSES, SIGNATURE = (0xC008, 0xFFF6), b"MIST"  # the second in older releases
VERSION, OLDEST_RELEASE = 0xFF80, 43  # before that, the keyboard was wired in other ways
LDA_ABSOLUTE, JMP = 0xAD, 0x4C
CODE_IN_RAM = slice(0x0251, 0x0400)  # among the KERNAL's variables
PROGRAM = "PROGRAM"  # its name on the card, while it is loaded
LONGEST_WAIT = 5  # seconds


class X16Roms(X16Firmware):
    fixed_by_build = *X16Firmware.fixed_by_build, "image"

    def __init__(self) -> None:
        super().__init__()
        self.image, self.records = b"", Records()
        self.roles[ROM:] = self.roles[CODE_IN_RAM] = SYSTEM
        for address in bus.CALLS:
            self.roles[address : address + 2] |= APPROXIMATE

    def new_model(self) -> CommanderX16:
        return CommanderX16()

    def restore(self, model: Model[Any], state: bytes) -> None:
        super().restore(model, state)
        cast(CommanderX16, model).fit_rom(self.image)

    def load(self, model: Model[Any], build: Build) -> None:
        machine, program = cast(CommanderX16, model), build.image()
        path, image = _only_image(build.roms)
        with errors_about(path):
            self.status_address = _check(image)
        with errors_about(build.project.sources[0]):
            address, data = prg.read(program)
        self.image = _with_traps(image)
        machine.fit_rom(self.image)
        machine.power_on()
        is_basic = address == prg.BASIC_START
        start = address if build.project.is_image else build.program.entry
        self._load_program(machine, program)
        self._enter(machine, "RUN" if is_basic else f"SYS{start}")
        if (entry := prg.entry_of(data) if is_basic else start) is not None:
            self._run_to(machine, entry, "start the program")
        forget_unemulated(machine)

    def serve(self, model: Model[Any]) -> None:
        cpu = model.state.cpu
        if cpu.pc in bus.CALLS:
            bus.CALLS[cpu.pc](self.bus(model))
            cpu.pc += 1
        else:
            super().serve(model)

    def describe(self, address: int) -> str:
        return "in the ROM" if address >= ROM else super().describe(address)

    def _load_program(self, machine: CommanderX16, program: bytes) -> None:
        """Load from a card with nothing else on it, so that no AUTOBOOT.X16 runs first."""
        files, self.files, self.records = self.files, None, Records({PROGRAM: program})
        self.bus(machine).dos.volume.set_reply(Reply.OK)
        with machine.video.unseen():
            self._enter(machine, f'LOAD"{PROGRAM}",8,1')
            self._run_to(machine, CHRIN, "load the program")
        self.files, self.records = files, Records()

    def _enter(self, machine: CommanderX16, line: str) -> None:
        """Give BASIC a line in place of the screen editor's, by returning from each CHRIN."""
        cpu = machine.state.cpu
        for code in f"{line}\r".encode():
            self._run_to(machine, CHRIN, "reach BASIC's prompt")
            machine.cpu.set_register("pc", pushed_word(machine, 1) + 1)
            cpu.a, cpu.carry, cpu.s = code, 0, cpu.s + 2

    def _run_to(self, machine: CommanderX16, address: int, aim: str) -> None:
        is_there = machine.state.cpu.pc == address
        if not is_there and not run_loop.reaches(machine, self, LONGEST_WAIT, address):
            raise RunError(f"the ROM did not {aim} within {LONGEST_WAIT} seconds")


def _only_image(roms: Mapping[Path, bytes]) -> tuple[Path, bytes]:
    if len(roms) > 1:
        raise KitError(f"the X16 takes one ROM image, such as rom.bin, and not {len(roms)}")
    return next(iter(roms.items()))


def _check(image: bytes) -> int:
    """Refuse an unusable ROM. Return the address of the status byte that READST loads."""
    if len(image) % ROM_BANK_SIZE or not 0 < len(image) <= ROM_BANKS * ROM_BANK_SIZE:
        raise KitError(
            f"it has {len(image):,} bytes, but the X16's ROM is up to 32 banks of 16,384"
        )
    if not any(image.startswith(SIGNATURE, at - ROM) for at in SIGNATURE_ADDRESSES):
        raise KitError("it is not the X16's ROM, which has the letters MIST at $C008")
    release = abs(int.from_bytes([image[VERSION - ROM]], "little", signed=True))
    if 1 < release < OLDEST_RELEASE:  # -1 is a custom build
        raise KitError(f"it is release {release}, and the oldest that boots is {OLDEST_RELEASE}")
    opcode, address = _instruction_at(image, _instruction_at(image, READST)[1])
    if opcode != LDA_ABSOLUTE:
        raise KitError("its READST is not as in the X16's own KERNAL, so files cannot be served")
    return address


def _instruction_at(image: bytes, address: int) -> tuple[int, int]:
    opcode, low, high = image[address % ROM_BANK_SIZE :][:3].ljust(3, b"\0")
    return opcode, high << 8 | low


def _with_traps(image: bytes) -> bytes:
    patched = bytearray(image)
    for address in bus.CALLS:
        patched[address - ROM : address - ROM + 2] = STP, RTS
    return bytes(patched)
