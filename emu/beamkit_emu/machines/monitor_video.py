"""The picture of an Acorn machine, which is whatever its monitor has drawn."""

from collections.abc import Sequence
from typing import Any

from beamkit_emu.chips import monitor
from beamkit_emu.model.video import Placement, Raster, Video
from beamkit_emu.state import Bytes


class MonitorVideo(Video[Any]):
    raster = Raster(313, monitor.LINE_CLOCKS, top=0, left=0, pixels_per_clock=8)
    pixel_aspect = monitor.PIXEL_ASPECT

    def _renderer(self) -> Any:
        return self.state.monitor

    @property
    def pixels_needed_at(self) -> int:
        """When a field last had no vsync.

        Only vsync resets the teletext chip's double-height state, which an unseen run does not
        follow.
        """
        return self.state.monitor.unsynced_at or super().pixels_needed_at

    def screen(self) -> Bytes:
        return monitor.screen(self.state.monitor)

    def pixels(self) -> Bytes:
        return monitor.pixels(self.state.monitor)

    def rgb_tables(self) -> Sequence[Bytes]:
        return monitor.RGB, monitor.OTHER_FIELD_RGB

    def display(self) -> Bytes:
        return monitor.display(self.state.monitor)

    def placement(self) -> Placement:
        return Placement(*monitor.display_corner(self.state.monitor), rows_per_line=2)
