"""A machine's keys, buttons and joysticks, as Python sees them."""

from collections.abc import Mapping
from typing import ClassVar, Generic, TypeVar

from beamkit_emu.system import System

S = TypeVar("S", bound=System)


class Input(Generic[S]):
    keys: ClassVar[Mapping[str, int]] = {}  # name: the number that `set_key` takes
    # Maps a browser's `KeyboardEvent.code`, or a gamepad's "PadA", "PadUp" and so on, to one of
    # `keys`. A key that has the same name on both need not be listed.
    host_keys: ClassVar[Mapping[str, str]] = {}

    def __init__(self, state: S) -> None:
        self.state = state

    def set_key(self, key: int, pressed: bool) -> None:
        raise NotImplementedError  # a machine that has `keys` overrides this
