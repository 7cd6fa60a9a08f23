"""The machine as Python sees it: as a model of either processor, each of which runs both."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.chips import tube_ula
from beamkit_emu.clock import Stop
from beamkit_emu.events import Logging
from beamkit_emu.machines.bbc.memory_map import IO_END, TUBE
from beamkit_emu.machines.bbc.model import BbcMicro
from beamkit_emu.machines.bbc.screen import BbcVideo
from beamkit_emu.machines.bbc.tube import host, parasite, wiring
from beamkit_emu.machines.bbc.tube.host import HOST_MHZ, PARASITE_MHZ, TUBE_SOURCE, HostBoard
from beamkit_emu.machines.bbc.tube.parasite import Parasite
from beamkit_emu.model import Model
from beamkit_emu.model.memory import ChipRegisters
from beamkit_emu.model.mos6502 import Wdc65C02
from beamkit_emu.state import NEVER, Block, Bytes
from beamkit_emu.system import System


def _registers(base: int) -> dict[str, int]:
    return {f"TUBE_{name}": at for at, name in enumerate(tube_ula.REGISTER_NAMES, base)}


def _follow(follower: System, last_frame: int) -> None:
    """Set up the other processor to run along, with no log and no deadline of its own."""
    limits, trace = follower.limits, follower.trace
    limits.deadline, limits.last_frame, limits.stop = NEVER, last_frame, Stop.DEADLINE
    trace.logging, trace.event_count, trace.skipping = Logging.OFF, 0, False


class Host(BbcMicro):
    layout = HostBoard
    state: HostBoard
    processor = "host"
    first_unsaved = BbcMicro.first_unsaved or "parasite"
    registers = BbcMicro.registers | _registers(TUBE)
    interrupt_sources = BbcMicro.interrupt_sources | {TUBE_SOURCE: "Tube R4"}
    partly_decoded = *BbcMicro.partly_decoded, (TUBE, IO_END, 8)

    def __init__(self) -> None:
        super().__init__()
        self.parasite_block = Block(Parasite, self.block.between("parasite", None))
        self._parasite_saved = self.parasite_block.between("clock", None)

    def other(self) -> "SecondProcessor":
        return SecondProcessor(self)

    def power_on(self) -> None:
        super().power_on()
        tube_ula.clear(self.state.parasite.ula)
        self.state.parasite.cpu.s = 0xFD
        parasite.reset(self.state.parasite)

    def advance(self, deadline: int, last_frame: int, logging: Logging) -> Stop:
        _follow(self.state.parasite, NEVER)
        own = super().advance(deadline, last_frame, logging)
        return max(own, Stop(self.state.parasite.limits.stop))

    def run(self) -> None:
        wiring.run(self.state)

    def save_hardware(self) -> bytes:
        return self._parasite_saved.tobytes() + super().save_hardware()

    def load_hardware(self, saved: bytes) -> None:
        length = len(self._parasite_saved)
        self._parasite_saved[:] = np.frombuffer(saved, np.uint8, length)
        self.load_own(saved[length:])

    def load_own(self, saved: bytes) -> None:
        """Load a snapshot of a Model B that has no second processor."""
        super().load_hardware(saved)

    def copy_hardware(self, other: Model[Any]) -> None:
        assert isinstance(other, Host)
        self._parasite_saved[:] = other._parasite_saved
        super().copy_hardware(other)

    def peek(self, address: int) -> int:
        if TUBE <= address < IO_END:
            return tube_ula.host_peek(self.state.parasite.ula, address & 7)
        return super().peek(address)

    def write_io(self, address: int, value: int) -> None:
        if address >= TUBE:
            host.write_io(self.state, address, value)
        else:
            super().write_io(address, value)

    def chip_registers(self) -> ChipRegisters:
        tube = {name: self.peek(at) for at, name in enumerate(tube_ula.REGISTER_NAMES, TUBE)}
        return super().chip_registers() | {"Tube ULA": tube}


class HostsVideo(BbcVideo):
    """The host's picture, with its lines measured in the second processor's clocks."""

    raster = BbcVideo.raster._replace(
        line_clocks=BbcVideo.raster.line_clocks * PARASITE_MHZ // HOST_MHZ,
        pixels_per_clock=BbcVideo.raster.pixels_per_clock * HOST_MHZ / PARASITE_MHZ,
    )


class SecondProcessor(Model[Parasite]):
    layout = Parasite
    cpu_type = Wdc65C02
    video_type = HostsVideo
    audio = Host.audio
    host_type: ClassVar[type[Host]] = Host
    processor = "parasite"
    plain_end = parasite.ROM
    clocks_per_second = PARASITE_MHZ * 1_000_000
    registers = _registers(parasite.TUBE)
    interrupt_sources: ClassVar = {
        tube_ula.R1: "Tube R1",
        tube_ula.R3: "Tube R3 NMI",
        tube_ula.R4: "Tube R4",
    }

    def __init__(self, its_host: Host | None = None) -> None:
        self.host = its_host or self.host_type()
        language = self.host.language
        super().__init__(self.host.parasite_block)
        self.language = language
        self.video, self.input = HostsVideo(self.host.state), self.host.input
        self._sound_log = self.host.state.sound_log

    def take_steps(self) -> NDArray[Any]:
        steps = self.host.take_steps()
        steps["clock"] = steps["clock"] * PARASITE_MHZ // HOST_MHZ
        return steps

    @property
    def language(self) -> object:
        """The host's model holds this, since a `SecondProcessor` is only a view of the machine."""
        return self.host.language

    @language.setter
    def language(self, state: object) -> None:
        self.host.language = state

    def other(self) -> Host:
        return self.host

    @property
    def rom(self) -> Bytes:
        """The boot ROM. This is not a copy."""
        return np.asarray(self.state.rom)

    def power_on(self) -> None:
        self.host.power_on()

    def advance(self, deadline: int, last_frame: int, logging: Logging) -> Stop:
        _follow(self.host.state, last_frame)
        own = super().advance(deadline, last_frame, logging)
        self.host.state.next_event = 0
        return max(own, Stop(self.host.state.limits.stop))

    def run(self) -> None:
        self.host.run()

    def save_hardware(self) -> bytes:
        return self.host.save_hardware()

    def load_hardware(self, saved: bytes) -> None:
        self.host.load_hardware(saved)
        self.begin_log()

    def copy_hardware(self, other: Model[Any]) -> None:
        assert isinstance(other, SecondProcessor)
        self.host.copy_hardware(other.host)
        self.begin_log()

    def peek(self, address: int) -> int:
        if parasite.TUBE <= address < parasite.TUBE_END:
            return tube_ula.parasite_peek(self.state.ula, address & 7)
        return int(parasite.peek(self.state, address))

    def store_block(self, start: int, data: bytes) -> None:
        if parasite.TUBE <= start <= parasite.TUBE_END - len(data):
            for address, value in enumerate(data, start):
                parasite.write_tube(self.state, address, value)
        else:
            super().store_block(start, data)
