"""What is known of a build's handlers and hazards. It is plain data, and goes between processes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.source import Origin
from kit.lsp.recipes import Recipe


@dataclass(frozen=True)
class MeasureRequest:
    recipe: Recipe
    revision: int
    buffers: Mapping[Path, str]
    is_allowed: bool  # to run the project's steps and its scene
    is_asked_for: bool  # so that it goes on to its end, though its steps change the files


@dataclass
class HandlerFigures:
    """Each is a few words, and then the rest."""

    origin: Origin
    place: tuple[int, int, int]  # its processor, bank and address
    bound: tuple[str, str] | None = None
    measured: tuple[str, str] | None = None
    slack: tuple[str, str] | None = None


@dataclass
class Measurement:
    build: tuple[Recipe, int]  # with the revision
    fingerprint: bytes = b""
    has_run: bool = False
    is_finished: bool = False
    handlers: dict[object, HandlerFigures] = field(default_factory=dict)
    diagnostics: Sequence[Diagnostic] = ()

    def or_better(self, earlier: "Measurement | None") -> "Measurement":
        """A run that was once allowed holds good for as long as the bytes are the same."""
        if earlier and earlier.has_run > self.has_run and earlier.fingerprint == self.fingerprint:
            origins = {each.place: each.origin for each in self.handlers.values()}
            handlers = {
                key: replace(each, origin=origins.get(each.place, each.origin))
                for key, each in earlier.handlers.items()
            }
            return replace(earlier, build=self.build, handlers=handlers, is_finished=True)
        return self
