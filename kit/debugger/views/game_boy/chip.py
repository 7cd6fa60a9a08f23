"""The Game Boy's views, and where its beam is."""

from functools import partial

from beamkit_emu.chips.dmg_ppu.state import HEIGHT
from beamkit_emu.chips.dmg_ppu.timing import LAST_LINE
from beamkit_emu.machines.game_boy.board import Board
from kit.debugger.views.chip import Chip, Drawn
from kit.debugger.views.game_boy import pixel, views
from kit.debugger.views.line_replay import LineReplay

BLANK = 255, 255, 255


class Ppu(Chip):
    def __init__(self) -> None:
        self.views = {
            "Tiles": views.tiles,
            **{f"Map ${base:04X}": partial(views.tile_map, base=base) for base in views.MAPS},
            "Objects": views.objects,
            "Palettes": views.palettes,
        }

    def row_of(self, state: Board) -> int:
        return state.line if state.line < HEIGHT else state.line - LAST_LINE - 1

    def explain(self, replay: LineReplay, x: int, y: int) -> Drawn:
        return pixel.explain(replay, x, y)

    def explain_blank(self, state: Board) -> Drawn | None:
        if state.ppu.last_frame_was_shown:
            return None
        return Drawn("blank", "Blank, since the LCD was off or had only just been turned on", BLANK)
