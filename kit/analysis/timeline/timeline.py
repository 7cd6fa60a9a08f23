"""What `Trace.timeline` gives."""

import os
from pathlib import Path

from kit import png
from kit.analysis.timeline.data import TimelineData
from kit.project import outputs


class Timeline(TimelineData):
    def png(self) -> bytes:
        from kit.analysis.timeline import drawing  # which loads Pillow

        return png.encode(drawing.draw(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        outputs.write({Path(path): self.png()})
