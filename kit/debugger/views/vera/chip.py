"""VERA's views, and where its beam is."""

from functools import partial

from beamkit_emu.chips.vera.state import HEIGHT, LINES
from beamkit_emu.machines.x16.board import Board
from kit.debugger.views.chip import Chip, Drawn
from kit.debugger.views.line_replay import LineReplay
from kit.debugger.views.vera import pixel, views


class Vera(Chip):
    lead = 2

    def __init__(self) -> None:
        self.views = {
            **{f"Layer {each}": partial(views.layer, number=each) for each in range(2)},
            **{f"Tiles {each}": partial(views.tiles, number=each) for each in range(2)},
            "Sprites": views.sprites,
            "Palette": views.palette,
        }

    def row_of(self, state: Board) -> int:
        return state.line if state.line < HEIGHT else state.line - LINES

    def explain(self, replay: LineReplay, x: int, y: int) -> Drawn:
        return pixel.explain(replay, x, y)
