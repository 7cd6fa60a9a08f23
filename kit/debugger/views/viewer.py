"""One paused moment of a machine's video: its views by name, and the pixels of its picture."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, NamedTuple

from beamkit_asm.diagnostics import suggestion
from beamkit_emu.model import Model
from beamkit_emu.state import Bytes
from kit.debugger import picture
from kit.debugger.history import History
from kit.debugger.stepping import video_of
from kit.debugger.views.chip import Chip, Colour, Drawn, View, check_place, colour_of
from kit.debugger.views.line_replay import LineReplay, UnexplainedError
from kit.debugger.views.past import Past, Recall
from kit.debugger.views.readings import Reading, text_with_writers
from kit.errors import UsageError

_CHIPS = {
    "GameBoy": "game_boy.chip:Ppu",
    "CommanderX16": "vera.chip:Vera",
    "Atari800XL": "atari.chip:AnticAndGtia",
    "Master": "acorn.bbc:MasterVideo",
    "BbcMicro": "acorn.bbc:BbcVideo",
    "Electron": "acorn.electron:ElectronVideo",
}


@dataclass(frozen=True)
class Pixel:
    x: int
    y: int
    frame: int  # in which it was drawn
    colour: Colour
    layer: str | None  # None if it cannot be explained, and then `text` says why
    text: str
    readings: Sequence[Reading] = ()

    def __str__(self) -> str:
        return text_with_writers(
            f"({self.x}, {self.y}) in frame {self.frame:,}: {self.text}", self.readings
        )


class NoSuchViewError(UsageError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class Frame(NamedTuple):
    start: bytes | None  # the state, if the debugger remembers any of the frame
    picture: Bytes
    blank: Drawn | None


class Viewer(Mapping[str, View]):
    """One thread at a time may use it, even after the machine has moved on."""

    def __init__(self, history: History, recall: Recall) -> None:
        machine = history.machine
        if not machine.model.video:
            raise UsageError(f"the machine '{machine.name}' has no screen")
        self.past, self._chip = Past(history, recall), _chip_of(machine.model)
        self._beam = picture.beam_on_screen(machine)
        self._views: dict[str, View] = {}
        self._frames: dict[int, Frame] = {}

    def __repr__(self) -> str:
        return f"<Views: {', '.join(self)}>"

    def __len__(self) -> int:
        return len(self._chip.views)

    def __iter__(self) -> Iterator[str]:
        return iter(self._chip.views)

    def __contains__(self, name: object) -> bool:
        return name in self._chip.views

    def __getitem__(self, name: str) -> View:
        if name not in self:
            hint = suggestion(str(name), self) or f"; it has {', '.join(self)}"
            raise NoSuchViewError(f"this machine has no view called '{name}'{hint}")
        if name not in self._views:
            self._views[name] = self._chip.views[name](self.past)
        return self._views[name]

    def pixel(self, x: int, y: int) -> Pixel:
        """Explain a pixel. One that the beam has not reached belongs to the frame before."""
        check_place(x, y, self._last_picture)
        number = self.past.frame - (not self._is_behind_beam(x, y))
        frame = self._frames[number] = self._frames.get(number) or self._frame(number)
        colour = colour_of(frame.picture[y, x])
        try:
            drawn = frame.blank or self._explain(frame, int(x), int(y))
            if drawn.colour != colour:
                raise UnexplainedError(
                    "the bytes and registers that were found give another colour"
                )
        except UnexplainedError as reason:
            return Pixel(x, y, number, colour, None, f"This pixel cannot be explained: {reason}")
        return Pixel(x, y, number, colour, drawn.layer, drawn.text, drawn.readings)

    @cached_property
    def _last_picture(self) -> Bytes:
        return video_of(self.past.present).screen()

    @cached_property
    def _spare(self) -> Model[Any]:
        return self.past.firmware.machine()

    def _is_behind_beam(self, x: int, y: int) -> bool:
        beam_x, beam_y = self._beam
        if picture.is_between_frames(self._beam, self._last_picture, self._chip.rows_per_line):
            return self._chip.row_of(self.past.present.state) > 0
        return y < beam_y or (y < beam_y + self._chip.rows_per_line and x < beam_x)

    def _frame(self, number: int) -> Frame:
        start, end = self.past.at_start_of(number), self.past.present
        if number == self.past.frame:
            end = picture.at_end_of_frame(end, self.past.firmware)
        saved = start.save() if start.state.frame == number else None
        return Frame(saved, video_of(end).screen(), self._chip.explain_blank(end.state))

    def _explain(self, frame: Frame, x: int, y: int) -> Drawn:
        if frame.start is None:
            raise UnexplainedError("it was drawn before the debugger's history begins")
        chip, model = self._chip, self.past.restored(frame.start, self._spare)
        row = y // chip.rows_per_line
        replay = LineReplay(self.past, model, chip.row_of, range(row - chip.lead, row + 1))
        return chip.explain(replay, x, y)


def _chip_of(model: Model[Any]) -> Chip:
    """Imports by name, so that no machine loads another's modules."""
    name = next(_CHIPS[each.__name__] for each in type(model).__mro__ if each.__name__ in _CHIPS)
    chip: Chip = resolve_name(f"{__package__}.{name}")()
    return chip
