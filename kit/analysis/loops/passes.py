"""Measures a loop's passes."""

import numpy as np

from beamkit_asm.diagnostics import count
from beamkit_asm.errors import KitError
from beamkit_asm.location import Location
from beamkit_emu.profiler.state import NONE
from kit.analysis.loops import frame_counts
from kit.analysis.loops.follower import FASTEST_FRAME_RATE, Follower, Moments, Streaks
from kit.analysis.loops.loop import Loop, Passes
from kit.analysis.loops.polling import WaitFinder
from kit.analysis.recording import Recording
from kit.analysis.timing import Stats
from kit.analysis.waits import Waits

MOST_PASSES = 2_000_000
ONE_TURN = 2000  # clocks, at most


def measure(recording: Recording, name: str, label: Location) -> Loop:
    __tracebackhide__ = True
    follower = Follower(recording, [label], finds_waits=True)
    arrivals, streaks, frame_starts = _gather(follower, name)
    level = int(np.bincount(arrivals["level"], minlength=1).argmax())
    # A run may begin in a handler, and does not know that it is in one.
    arrivals = arrivals[np.argmax(np.append(arrivals["level"] == level, True)) :]
    if len(arrivals) < 2:
        why = _why_untimed(name, len(arrivals), recording.end - recording.start)
        raise KitError(why + recording.program.namesakes_hint(name))
    moments, streaks = np.append(arrivals, follower.now), streaks[streaks["level"] == level]
    waits = Waits.joining(streaks["start"], streaks["end"], level)
    usual_frame = follower.profile.model.clocks_per_second // FASTEST_FRAME_RATE
    times, *waited = (
        frame_counts.in_frames(clocks, frame_starts, usual_frame)
        for clocks in (moments["clock"], waits.starts, waits.ends)
    )
    rows = _rows(moments, streaks, level)
    busy_frames = np.diff(times) * rows["busy"] / np.maximum(rows["period"], 1)
    rows["frames"] = frame_counts.of_passes(frame_counts.crossings(times, *waited), busy_frames)
    pace = frame_counts.pace(np.diff(times)[:-1])
    usual = frame_counts.usual(rows["frames"][:-1], pace)
    rows["dropped"] = rows["frames"] > usual
    rows = rows if rows[-1]["dropped"] else rows[:-1]
    is_approximate = bool(arrivals["approximate"][-1] > arrivals["approximate"][0])
    period, busy = (_stats(rows, key, is_approximate) for key in ("period", "busy"))
    figures = period, busy, _stats(rows, "frames", False)
    return Loop(name, len(arrivals) - 1, *figures, pace, usual, rows, waits, recording)


def _gather(follower: Follower, name: str) -> tuple[Moments, Streaks, list[int]]:
    """The arrivals, the waits and the frames' starts. A turn of a wait is not an arrival."""
    __tracebackhide__ = True
    finder, arrivals, waits = WaitFinder(follower.recording), list[Moments](), list[Streaks]()
    frame_starts, seen = [], 0
    for batch in follower.batches():
        arrivals.append(batch.moments)
        waits.append(finder.waits_among(batch.streaks))
        frame_starts += batch.frame_starts
        seen += len(batch.moments)
        _leave_out_turns(arrivals, waits[-1])
        if sum(map(len, arrivals)) > MOST_PASSES:
            raise KitError(f"'{name}' was reached over {MOST_PASSES:,} times; try a shorter run")
    waits.append(finder.waits_among_open(follower.open_streaks()))
    _leave_out_turns(arrivals, waits[-1])
    kept = np.concatenate(arrivals)
    if seen and not len(kept):
        raise KitError(f"'{name}' only waited in this run, so it has no period")
    may_begin_in_a_wait = 1 < len(kept) < seen
    if may_begin_in_a_wait and kept["clock"][0] < follower.recording.start + ONE_TURN:
        kept = kept[1:]
    return kept, np.concatenate(waits), frame_starts


def _leave_out_turns(arrivals: list[Moments], streaks: Streaks) -> None:
    streaks = streaks[streaks["location"] != NONE]
    for level in np.unique(streaks["level"]):
        own = streaks[streaks["level"] == level]
        waits = Waits.joining(own["start"], own["end"])
        for index, batch in reversed(list(enumerate(arrivals))):
            if len(batch) and batch["clock"][-1] < waits.starts[0]:
                break
            is_turn = waits.are_under_way(batch["clock"]) & (batch["level"] == level)
            arrivals[index] = batch.compress(~is_turn)


def _rows(moments: Moments, streaks: Streaks, level: int) -> Passes:
    """An interrupt is work, even during a wait. A handler waits whenever it is not running."""
    clocks, first = moments["clocks"], moments[:-1]
    waited = Waits.joining(streaks["own_start"], streaks["own_end"]).total_before(clocks[:, level])
    columns = {
        "frame": first["frame"],
        "line": first["line"],
        "frames": np.zeros(len(first), np.int64),
        "period": np.diff(moments["clock"]),
        "busy": np.diff(clocks[:, level:].sum(axis=1) - waited),
        "interrupts": np.diff(clocks[:, level + 1 :].sum(axis=1)),
        "dropped": np.zeros(len(first), np.bool_),
        "unfinished": np.arange(len(first)) == len(first) - 1,
        "start": first["clock"],
    }
    return np.asarray(np.rec.fromarrays(list(columns.values()), names=list(columns)))  # type: ignore[call-overload]


def _stats(rows: Passes, key: str, is_approximate: bool) -> Stats:
    whole = Stats.of(rows[key][~rows["unfinished"]], is_approximate)
    return whole.up_to(Stats.of(rows[key], is_approximate))


def _why_untimed(name: str, arrivals: int, clocks: int) -> str:
    run = f"this run of {count(clocks, 'clock')}"
    if not arrivals:
        return f"'{name}' was not reached in {run}"
    return (
        f"'{name}' began only once in {run}, so it has no period; "
        "if it only waits, time the handler that does the work"
    )
