"""The second processor on a Model B that takes the user's own ROMs."""

from beamkit_emu.compiler import entry_point
from beamkit_emu.machines.bbc.tube import wiring
from beamkit_emu.machines.bbc.tube.model import Host, SecondProcessor
from beamkit_emu.machines.bbc.tube.parasite import Parasite
from beamkit_emu.machines.bbc.with_roms.board import BoardWithRoms
from beamkit_emu.machines.bbc.with_roms.model import BbcMicroWithRoms
from beamkit_emu.machines.bbc.with_roms.wiring import WIRING


class HostBoardWithRoms(BoardWithRoms):
    parasite: Parasite


@entry_point("the BBC Micro with ROMs and a second processor", wiring.with_parasite(WIRING))
def run(m: HostBoardWithRoms) -> None:
    wiring.run_boards(m)  # type: ignore[arg-type]


class HostWithRoms(Host, BbcMicroWithRoms):
    layout = HostBoardWithRoms  # type: ignore[assignment]
    state: HostBoardWithRoms  # type: ignore[assignment]
    first_unsaved = BbcMicroWithRoms.first_unsaved
    interrupt_sources = BbcMicroWithRoms.interrupt_sources | Host.interrupt_sources

    def run(self) -> None:
        run(self.state)


class SecondProcessorWithRoms(SecondProcessor):
    host_type = HostWithRoms
