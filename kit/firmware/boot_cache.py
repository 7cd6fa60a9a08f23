"""Keeps a booted operating system on disk, so that no run waits for it to assemble."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from beamkit_asm.dialects import DIALECTS
from beamkit_asm.files import Files
from beamkit_asm.program import Program
from beamkit_asm.workspace import Workspace
from beamkit_emu.cache import remembered
from kit.firmware import font, memory

BASIC = Path(__file__).parent / "basic"  # every system includes its .asm files


@dataclass(frozen=True)
class BootState:
    labels: dict[str, int]
    names: dict[int, str]  # by address: the labels at which the CPU stops to call Python
    state: bytes


def assemble(path: Path, folder: Path | None = None) -> Program:
    files = Files(folder or path.parent)
    return Workspace().build([path], DIALECTS["beebasm"], files).require_program()


def packed(program: Program, state: bytes) -> bytes:
    """The labels as a line of JSON, and then a machine's saved state or the image of a ROM."""
    return json.dumps(program.labels).encode() + b"\n" + state


@cache
def cached(boot: Callable[[], bytes], folder: Path) -> BootState:
    """Call `boot` once, and keep its result until a source file in `folder` changes.

    `boot` returns what `packed` makes.
    """
    own = [path for kind in ("asm", "py", "txt") for path in folder.rglob(f"*.{kind}")]
    sources = [*own, font.PATH, Path(font.__file__), Path(memory.__file__), *BASIC.rglob("*.asm")]
    text, _, state = remembered(boot, sources).partition(b"\n")
    labels = json.loads(text)
    names = {at: name for name, at in labels.items() if name.startswith(("trap_", "unsupported_"))}
    return BootState(labels, names, state)
