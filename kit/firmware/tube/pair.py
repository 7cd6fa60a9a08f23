"""A firmware for each processor. The host's holds what the two share: the keys and the disc."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any, Self, cast

from beamkit_emu.machines.bbc.tube.model import Host, SecondProcessor
from beamkit_emu.machines.bbc.tube.parasite import CLIENT
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import SYSTEM
from kit.firmware.base import Firmware
from kit.firmware.recorded_keys import RecordedKeys
from kit.project.build import Build
from kit.project.outputs import DiscImage

HOST_CODE = slice(0x400, 0x700)
ERROR_BLOCK = 0x236  # where a client puts a BRK for each of the host's errors


class Client(Firmware):
    machine: type[SecondProcessor] = SecondProcessor
    other: Firmware

    def __init__(self, host: Firmware) -> None:
        super().__init__()
        self.other = host
        self.roles[CLIENT:] = self.roles[ERROR_BLOCK] = SYSTEM

    @property
    def recorded_keys(self) -> RecordedKeys:
        return self.other.recorded_keys

    @recorded_keys.setter
    def recorded_keys(self, keys: RecordedKeys) -> None:
        self.other.recorded_keys = keys

    def load(self, model: Model[Any], build: Build) -> None:
        self.other.load(host_of(model), build)

    def restore(self, model: Model[Any], state: bytes) -> None:
        self.other.restore(host_of(model), state)
        model.begin_log()

    def key_names(self, model: Model[Any]) -> Mapping[str, int]:
        return self.other.key_names(host_of(model))

    def set_key(self, model: Model[Any], key: int, pressed: bool) -> None:
        self.other.set_key(host_of(model), key, pressed)

    def disc_image(self, model: Model[Any]) -> DiscImage | None:
        return self.other.disc_image(host_of(model))

    def warnings(self) -> list[str]:
        return self.other.warnings()


class WithClient(Firmware):
    """What a host's firmware gains with a second processor."""

    client_type: type[Client]
    other: Client

    def __init__(self) -> None:
        super().__init__()
        self.other = self.client_type(self)

    def __copy__(self) -> Self:
        host = object.__new__(type(self))
        vars(host).update(vars(self), other=copy(self.other))
        host.other.other = host
        return host

    def start(self, model: Model[Any], build: Build) -> None:
        own, other = build.program.parts
        parasite = parasite_of(model)
        self.other.accepted = build.project.accepted
        self.other.follow(parasite, other)
        super().start(model, replace(build, program=own))
        parasite.state.frame = parasite.state.last_break = 0

    def restore(self, model: Model[Any], state: bytes) -> None:
        super().restore(model, state)
        self.other.code.install(parasite_of(model))

    def describe(self, address: int) -> str:
        is_serving = HOST_CODE.start <= address < HOST_CODE.stop
        return "serving the Tube" if is_serving else super().describe(address)


def parasite_of(model: Model[Any]) -> SecondProcessor:
    return cast(Host, model).other()


def host_of(model: Model[Any]) -> Host:
    return cast(SecondProcessor, model).host
