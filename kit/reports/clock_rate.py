"""Names the clock rate in a report, for a machine that has two processors."""

from kit.analysis.recording import Recording


def clock_rate(recording: Recording) -> str:
    """Where there are two processors, a figure must say whose clocks it is in."""
    model = recording.firmware.machine
    return f" at {model.clocks_per_second / 1e6:g} MHz" if model.processor else ""
