"""How long a save takes to catch up with a minute of play.

`python -m benchmarks.replay FOLDER KEY...` does the same for any project, tapping those keys.
"""

import itertools
import sys
from collections.abc import Iterator, Sequence

from benchmarks.measure import Result, best_seconds
from kit.firmware.recorded_keys import KeyChange, RecordedKeys
from kit.live.play.controls import Controls
from kit.live.play.keyboard import layout_of
from kit.live.play.playback import Playback
from kit.live.play.recorder import Play
from kit.machine.machine import Machine
from kit.project import samples
from kit.project.pipeline import build

SECONDS = 60
TAP_FRAMES = 10  # down, and then as long up


def results() -> Iterator[Result]:
    return (catching_up(sample, ()) for sample in samples.folders())


def catching_up(target: str, names: Sequence[str]) -> Result:
    """From a new build to its last frame, with the debugger ready. Nothing is kept between runs."""
    built = build([target], {})
    machine = Machine.of(built)
    names = names or [layout_of(machine)[code] for code in ("ArrowLeft", "ArrowRight")]
    machine.run(50)
    frames = round(SECONDS * 50 * machine.model.clocks_per_second / machine.run(50).clocks)
    taps = zip(range(TAP_FRAMES, frames - TAP_FRAMES, 2 * TAP_FRAMES), itertools.cycle(names))
    changes = (
        KeyChange(frame + TAP_FRAMES * (not is_down), name, is_down)
        for frame, name in taps
        for is_down in (True, False)
    )
    controls = Controls(Playback(Machine.of(built)))
    controls.pin = Play(RecordedKeys(tuple(changes)), frames, frames)
    taken = best_seconds(lambda: controls.return_in(Playback(Machine.of(built))), runs=3)
    assert controls.debugger.machine.frame == frames, controls.stopped_by
    return Result(f"{target}: a minute of play caught up", taken, "s")


if __name__ == "__main__":
    print(catching_up(sys.argv[1], sys.argv[2:]))
