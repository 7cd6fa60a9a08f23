"""The BBC Micro's picture, as Python sees it."""

import numpy as np

from beamkit_emu.chips import video_ula
from beamkit_emu.machines.monitor_video import MonitorVideo


class BbcVideo(MonitorVideo):
    def clear_caches(self) -> None:
        ula, video = self.state.ula, self.state.video
        np.asarray(ula.generation_of)[:] = np.asarray(ula.pixels_of)[:] = 0
        if video.clock >= video.cursor_start + 2 * video_ula.CURSOR_CHARACTERS:
            video.cursor_start = 0
        if video.clock >= video.dots_end:
            np.asarray(video.dots)[:] = video.dots_start = video.dots_end = 0
