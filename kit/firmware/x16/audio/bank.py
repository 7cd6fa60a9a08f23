"""Builds the audio bank, starts it as the KERNAL does at reset, and serves its traps."""

import copy
from pathlib import Path

from beamkit_emu.events import Logging
from beamkit_emu.machines.x16.board import AUDIO_BANK, AUDIO_SIZE, ROM, ROM_BANK, STP
from beamkit_emu.machines.x16.model import CommanderX16
from beamkit_emu.state import NEVER
from kit.firmware import boot_cache
from kit.firmware.errors import jumped_into_rom
from kit.firmware.memory import rom_image
from kit.firmware.x16.audio.services import Services
from kit.firmware.x16.audio.workspace import AudioWorkspace

FOLDER = Path(__file__).parent


def build() -> bytes:
    program = boot_cache.assemble(FOLDER / "bank.asm")
    return boot_cache.packed(program, rom_image(program.blocks, range(ROM, ROM + AUDIO_SIZE), STP))


def install(model: CommanderX16) -> None:
    bank, state = boot_cache.cached(build, FOLDER), model.state
    state.audio_rom[:] = bank.state
    cpu, rom_bank = copy.copy(state.cpu), model.memory[ROM_BANK]
    model.memory[ROM_BANK], state.cpu.interrupt_disable = AUDIO_BANK, 1
    model.cpu.enter_subroutine(bank.labels["audio_init"], bank.labels["booted"])
    while model.advance(NEVER, NEVER, Logging.OFF) and state.cpu.pc != bank.labels["booted"]:
        serve(model)
    state.cpu, model.memory[ROM_BANK] = cpu, rom_bank


def serve(model: CommanderX16) -> None:
    bank, cpu = boot_cache.cached(build, FOLDER), model.state.cpu
    if cpu.pc not in bank.names:
        raise jumped_into_rom(cpu.pc, "the real audio ROM")
    Services(AudioWorkspace(model, bank.labels)).serve(bank.names[cpu.pc])
