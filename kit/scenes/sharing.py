"""Keeps the machine as a scene left it, so that the tests of one session play each scene once."""

import hashlib
import pickle
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from kit.machine.machine import Machine, Snapshot
from kit.project.build import Build

LONGEST_WAIT = 3600  # seconds, for another process that is playing the same scene


def play_once(machine: Machine, built: Build, folder: Path, play: Callable[[], None]) -> None:
    """`machine` has just booted. SQLite is here for its lock, which ends with its process."""
    path = folder / f"beamkit-scene-{_digest(machine, built)}"
    with closing(sqlite3.connect(path, timeout=LONGEST_WAIT, isolation_level=None)) as store:
        store.execute("PRAGMA synchronous = OFF")
        store.execute("BEGIN IMMEDIATE")
        store.execute("CREATE TABLE IF NOT EXISTS endings (saved)")
        for (saved,) in store.execute("SELECT saved FROM endings"):
            inputs, memory, state = pickle.loads(zlib.decompress(saved))
            if built.files.are_unchanged(inputs):
                vars(machine.firmware).update(memory)
                machine.restore(Snapshot(machine.firmware, state, 0))
                return
        position = len(built.files.log)
        play()
        ending = (
            built.files.asked_since(position),
            machine.firmware.memory,
            machine.snapshot().state,
        )
        store.execute("INSERT INTO endings VALUES (?)", [zlib.compress(pickle.dumps(ending), 1)])
        store.execute("COMMIT")


def _digest(machine: Machine, built: Build) -> str:
    """The key of a saved scene. It covers the machine too, since a source may assemble the time."""
    project, files = built.project, built.files
    digest = hashlib.sha256(machine.snapshot().state)
    settings = files.current_folder, project.folder, sorted(project.settings.items())
    digest.update(repr(settings).encode(errors="surrogateescape"))
    digest.update(built.image() if project.platform.make_image or project.is_image else b"")
    for path, data in sorted(files.inputs.items()):
        digest.update(bytes(path) + hashlib.sha256(data or b"").digest())
    return digest.hexdigest()[:32]
