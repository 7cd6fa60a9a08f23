"""How many frames each pass of a loop took.

That is how often the beam went by the place that the loop waits for. The machine's own end of a
frame would not do: a loop that waits for another line may reach its label just before that in one
pass and just after it in the next. Nor would rounding the period, if the label precedes the wait.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kit.analysis.tally import Numbers

Fractions = NDArray[np.float64]

MOST_PLACES = 32
JITTER = 0.02  # of a frame, in a loop that is locked to the beam and never waits
UNEVEN_PACE = 0.1  # of a frame, by which the median period may miss a whole number of them


def in_frames(clocks: Numbers, frame_starts: Sequence[int], usual_frame: int) -> Fractions:
    """Clocks as fractional frame numbers. The partial first and last frames get a median length."""
    known = np.array(frame_starts or [0], np.int64)
    length = np.median(np.diff(known)) if len(known) > 1 else usual_frame
    inside = np.clip(clocks, known[0], known[-1])
    frames: Fractions = np.interp(inside, known, np.arange(len(known))) + (clocks - inside) / length
    return frames


def crossings(arrivals: Fractions, wait_starts: Fractions, wait_ends: Fractions) -> Numbers:
    """How often the beam passed the awaited place in each pass.

    Of the candidate places, the one that makes the passes most even is used.
    """
    places = [*_most_waited_for(wait_starts, wait_ends), 0.0, 0.5]
    counts = (np.diff(np.floor(arrivals - place)).astype(np.int64) for place in places)
    return min(counts, key=lambda frames: np.abs(frames[:-1] - _commonest(frames[:-1])).sum())


def of_passes(crossed: Numbers, busy: Fractions) -> Numbers:
    """A pass that was busy for over a frame is late, even if the next one catches up."""
    return np.maximum(crossed, np.maximum(np.ceil(busy - JITTER), 1).astype(np.int64))


def pace(periods: Fractions) -> float:
    """The median, as a whole number if it is near one."""
    median = float(np.quantile(periods, 0.5, method="lower"))
    return round(median) if median > 0.5 and abs(median - round(median)) < UNEVEN_PACE else median


def usual(frames: Numbers, pace: float) -> int:
    """A loop that a timer paces at a frame and a half takes one and two by turns, on purpose."""
    return max(_commonest(frames), math.ceil(pace))


def _commonest(frames: Numbers) -> int:
    return max(1, int(np.bincount(frames).argmax()))


def _most_waited_for(starts: Fractions, ends: Fractions) -> Fractions:
    """The places in a frame at which waits end, with the commonest first."""
    first, last = starts % 1, ends % 1
    places = np.unique(last) - 1e-9
    begun, ended = (np.searchsorted(np.sort(each), places) for each in (first, last))
    return places[np.argsort(ended - begun, kind="stable")[:MOST_PLACES]]
