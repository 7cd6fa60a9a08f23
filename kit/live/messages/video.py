"""The view in the Video tab, and the card that explains whatever the pointer is on."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from beamkit_asm import checkpoints
from beamkit_emu.state import Bytes
from kit import png
from kit.debugger import Debugger
from kit.debugger.views.chip import Item, Row, Sheet, View
from kit.debugger.views.readings import Reading, writers_of
from kit.debugger.views.viewer import Viewer
from kit.debugger.views.writers import Writer
from kit.errors import UsageError
from kit.live.latest_messages import Json, LatestMessages
from kit.live.play.controls import Controls
from kit.live.replay_worker import Answers, ReplayWorker
from kit.reports.diagnostics_json import source_json

VIDEO_REQUESTS = "video", "point"
REST_NAPS, NAP = 10, 0.02  # the pointer must rest this long before writers are sought
MOST_PIXELS = 1 << 21  # a larger map is thinned out


class Point(NamedTuple):
    view: str | None  # or the picture
    x: int
    y: int  # in a table, the row


class VideoMessages:
    def __init__(self, messages: LatestMessages, give_way: Callable[[], None]) -> None:
        self._views = ReplayWorker(messages, give_way)
        self._explanations = ReplayWorker(messages, give_way)
        self._name: str | None = None
        self._point: Point | None = None
        self._viewer: Viewer | None = None

    def handle(self, request: object, number: int, controls: Controls) -> None:
        match request:
            case {"do": "video", "view": str() | None as name}:
                self._name = name
                self._show_view(number, controls.debugger)
            case {"do": "point", "view": str() | None as view, "x": int(x), "y": int(y)}:
                self._point = Point(view, x, y)
                self._show_explanation(number, controls)
            case {"do": "point", "x": None}:
                self._point = None
                self._explanations.submit(None)
            case _:
                raise UsageError("the live page has no such request")

    def follow(self, number: int, controls: Controls) -> None:
        """Call this when the machine may have changed."""
        self._viewer = None
        if controls.is_paused or not self._views.is_busy:
            self._show_view(number, controls.debugger)
        self._show_explanation(number, controls)

    def _viewer_of(self, debugger: Debugger) -> Viewer:
        self._viewer = self._viewer or debugger.views
        return self._viewer

    def _show_view(self, number: int, debugger: Debugger) -> None:
        if self._name is None or not debugger.machine.model.video:
            self._views.submit(None)
            return
        viewer = self._viewer_of(debugger)
        name = self._name if self._name in viewer else next(iter(viewer))

        def answers() -> Answers:
            about = {"build": number, "clock": viewer.past.clock, "names": list(viewer)}
            yield "video", about | {"name": name} | _view(viewer[name])

        self._views.submit(answers)

    def _show_explanation(self, number: int, controls: Controls) -> None:
        point, debugger, is_paused = self._point, controls.debugger, controls.is_paused
        if not (point and debugger.machine.model.video and (point.view or is_paused)):
            self._explanations.submit(None)
            return
        viewer = self._viewer_of(debugger)
        about = {"build": number, "point": point._asdict(), "is_paused": is_paused}
        self._explanations.submit(lambda: _explain(viewer, point, about, is_paused))


def _view(view: View) -> Json:
    if not isinstance(view, Sheet):
        columns = list(view.rows[0].values) if view.rows else []
        return {"note": view.note, "columns": columns, "rows": list(map(_row, view.rows))}
    height, width, _ = view.picture.shape
    step = next(each for each in (1, 2, 4, 8) if width * height <= MOST_PIXELS * each**2)
    return {
        "note": view.note + f" It is shown at 1/{step} of its size." * (step > 1),
        "picture": _data_url(view.picture[::step, ::step]),
        "size": (width, height),
        "cell": view.cell_size,
        "outline": view.outline,
    }


def _row(row: Row) -> Json:
    return {
        "values": list(row.values.values()),
        "picture": None if row.picture is None else _data_url(row.picture),
        "is_shown": row.is_shown,
        "is_at_beam": row.is_at_beam,
    }


def _data_url(picture: Bytes) -> str:
    return png.data_url(png.encode(picture))


def _explain(viewer: Viewer, point: Point, about: Json, with_writers: bool) -> Answers:
    """Yields the card first without the writers, and then again as each is found."""
    try:
        heading, readings = _heading(viewer, point)
    except UsageError:  # the view has changed under the pointer
        heading, readings = {"text": "Nothing is there.", "place": point.view or "The picture"}, []
    lines = [{"role": each.role, "text": each.text} for each in readings]
    message = about | heading | {"readings": lines}
    yield "explanation", message
    for _ in range(REST_NAPS if with_writers else 0):
        time.sleep(NAP)
        checkpoints.check()
    for index, writer in writers_of(readings if with_writers else []):
        lines[index] |= _writer(writer)
        yield "explanation", message


def _heading(viewer: Viewer, point: Point) -> tuple[Json, Sequence[Reading]]:
    if point.view is None:
        pixel = viewer.pixel(point.x, point.y)
        place = f"({pixel.x}, {pixel.y}) in frame {pixel.frame:,}"
        return {"text": pixel.text, "place": place, "colour": pixel.colour}, pixel.readings
    item = _item(viewer[point.view], point)
    return {"text": item.text, "place": point.view, "on_screen": item.on_screen}, item.readings


def _item(view: View, point: Point) -> Item:
    if isinstance(view, Sheet):
        return view.at(point.x, point.y)
    if point.y not in range(len(view.rows)):
        raise UsageError("the table has no such row")
    return view.rows[point.y].item


def _writer(writer: Writer) -> Json:
    found: Json = {"wording": writer.wording, "source": source_json(writer.source)}
    found["instruction"] = writer.instruction and str(writer.instruction)
    if writer.copied:
        found["copied"] = {"name": writer.copied[0]} | _writer(writer.copied[1])
    return found
