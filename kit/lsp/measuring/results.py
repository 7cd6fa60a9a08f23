"""The requests and results that pass between the two processes, as plain data."""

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
    is_asked_for: bool  # by the user. It is then not cancelled when its own steps change files.


@dataclass
class HandlerFigures:
    """The lenses of one handler. Each figure is a short title and then its details."""

    origin: Origin
    place: tuple[int, int, int]  # its processor, bank and address
    bound: tuple[str, str] | None = None
    measured: tuple[str, str] | None = None
    slack: tuple[str, str] | None = None


@dataclass
class Measurement:
    recipe: Recipe
    revision: int
    fingerprint: bytes = b""
    has_run: bool = False
    is_finished: bool = False
    handlers: dict[object, HandlerFigures] = field(default_factory=dict)
    diagnostics: Sequence[Diagnostic] = ()

    def or_better(self, earlier: "Measurement | None") -> "Measurement":
        """This, or an earlier measurement of the same bytes that had permission to run them."""
        if earlier and earlier.has_run > self.has_run and earlier.fingerprint == self.fingerprint:
            origins = {each.place: each.origin for each in self.handlers.values()}
            handlers = {
                key: replace(each, origin=origins.get(each.place, each.origin))
                for key, each in earlier.handlers.items()
            }
            return replace(earlier, revision=self.revision, handlers=handlers, is_finished=True)
        return self
