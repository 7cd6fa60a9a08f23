"""The Model B with the second processor. Its DFS has the host code, and a small ROM the client."""

from dataclasses import replace
from typing import Any

import numpy as np

from beamkit_asm.errors import KitError
from beamkit_emu.machines.bbc.memory_map import TUBE
from beamkit_emu.machines.bbc.tube import parasite
from beamkit_emu.machines.bbc.tube.parasite import CLIENT, ROM_SIZE
from beamkit_emu.machines.bbc.tube.with_roms import HostWithRoms, SecondProcessorWithRoms
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import SYSTEM
from kit import platforms
from kit.firmware.own_roms.acorn import rom_set
from kit.firmware.own_roms.acorn.bbc import ModelBRoms
from kit.firmware.tube.pair import HOST_CODE, Client, WithClient, parasite_of
from kit.project.build import Build

CLIENT_SIZES = ROM_SIZE, ROM_SIZE // 2
HOST_LOOP = slice(0x16, 0x70)  # Acorn's host code waits for the parasite in zero page
USER_MEMORY, LANGUAGE = 0x400, slice(0x8000, 0xC000)


class ClientRom(Client):
    machine = SecondProcessorWithRoms


class TubeRoms(WithClient, ModelBRoms):
    machine = HostWithRoms
    client_type = ClientRom

    def __init__(self) -> None:
        super().__init__()
        self.roles[HOST_CODE] = self.roles[HOST_LOOP] = SYSTEM

    def load(self, model: Model[Any], build: Build) -> None:
        clients = [image for image in build.roms.values() if len(image) in CLIENT_SIZES]
        others = {path: image for path, image in build.roms.items() if image not in clients}
        if len(clients) != 1:
            raise KitError(
                "give one client ROM for the second processor, of 2 or 4 KiB, with --rom"
            )
        if not any(rom_set.writes_to(image, TUBE) for image in others.values()):
            raise KitError("none of the ROMs has the Tube's host code; add one such as DNFS 1.20")
        second = parasite_of(model)
        second.rom.reshape(-1, len(clients[0]))[:] = np.frombuffer(clients[0], np.uint8)
        parasite.reset(second.state)
        as_model_b = replace(build.project, platform=platforms.by_name("bbc"))
        super().load(model, replace(build, project=as_model_b, roms=others))

    def _run_for(self, model: Model[Any], steps: int) -> bool:
        """The program may start on either processor."""
        second = parasite_of(model)
        model.breakpoints[HOST_CODE] = model.breakpoints[HOST_LOOP] = 0
        second.breakpoints[USER_MEMORY:CLIENT], second.breakpoints[LANGUAGE] = 1, 0
        try:
            return super()._run_for(model, steps)
        finally:
            second.breakpoints[:] = 0

    def _is_copied_from_rom(self, model: Model[Any]) -> bool:
        return bool(model.state.limits.stop) and super()._is_copied_from_rom(model)
