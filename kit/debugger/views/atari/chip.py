"""The Atari's views, and where its beam is."""

from beamkit_emu.chips.antic.state import FIRST_LINE, VERTICAL_BLANK
from beamkit_emu.machines.atari.board import Board
from kit.debugger.views.atari import display_list, pixel, views
from kit.debugger.views.chip import Chip, Drawn
from kit.debugger.views.line_replay import LineReplay


class AnticAndGtia(Chip):
    lead = 17  # a mode line's bytes are fetched in the first of its sixteen lines

    def __init__(self) -> None:
        self.views = {
            "Display list": display_list.table,
            "Characters": views.characters,
            "Players": views.players,
            "Player memory": views.player_memory,
            "Colours": views.colours,
        }

    def row_of(self, state: Board) -> int:
        return state.line - FIRST_LINE - (state.antic.lines if state.line >= VERTICAL_BLANK else 0)

    def explain(self, replay: LineReplay, x: int, y: int) -> Drawn:
        return pixel.explain(replay, x, y)
