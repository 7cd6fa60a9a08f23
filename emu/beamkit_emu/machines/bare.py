"""Counts frames for a bare CPU, which has no picture, so that its runs have frames too."""

from beamkit_emu.clock import Stop, end_frame
from beamkit_emu.compiler import hot, pin
from beamkit_emu.system import System


@pin
def run_cpu(m: System) -> None:
    raise NotImplementedError


@hot
def run_frames(m: System, frame_clocks: int) -> None:
    deadline = m.limits.deadline
    while m.clock < deadline and m.limits.stop == Stop.DEADLINE:
        frame_end = m.line_start + frame_clocks
        m.limits.deadline = min(deadline, frame_end)
        run_cpu(m)
        if m.clock >= frame_end:
            m.line_start = frame_end
            end_frame(m)
