"""What a CPU with nothing but 64 KiB of RAM needs: it has no picture, but its runs count frames."""

from beamkit_emu.compiler import hot, pin
from beamkit_emu.system import Stop, System, end_frame


@pin
def run_cpu(m: System) -> None:
    raise NotImplementedError


@hot
def run_frames(m: System, frame_clocks: int) -> None:
    deadline = m.probe.deadline
    while m.clock < deadline and m.probe.stop == Stop.DEADLINE:
        frame_end = m.line_start + frame_clocks
        m.probe.deadline = min(deadline, frame_end)
        run_cpu(m)
        if m.clock >= frame_end:
            m.line_start = frame_end
            end_frame(m)
