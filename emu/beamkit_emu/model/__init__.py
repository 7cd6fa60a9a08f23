"""`Model`, which is all that the rest of the kit may ask of a machine."""

import io
import pickle
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import Any, ClassVar, TypeVar, final

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import Location
from beamkit_emu.clock import Stop
from beamkit_emu.events import Event, Logging
from beamkit_emu.model.audio import Audio
from beamkit_emu.model.cpu import Processor
from beamkit_emu.model.input import Input
from beamkit_emu.model.interrupts import DisplayMemory, InterruptFacts
from beamkit_emu.model.memory import AddressSpace
from beamkit_emu.model.timers import MovableTimer
from beamkit_emu.model.video import Video
from beamkit_emu.sound import READS_PER_SECOND, STEP_CAPACITY, Step
from beamkit_emu.state import Block, Bytes, rows
from beamkit_emu.system import MISSING_ROM, System

S = TypeVar("S", bound=System)

_STOPS = {each.value: each for each in Stop}  # much quicker than calling the class
# Ends a snapshot that holds `Model.language`, whose length comes just before it.
HAS_LANGUAGE = b"and the state of a language"


class Model(ABC, AddressSpace[S]):
    """One machine's state, with the compiled code that runs it, and a view of each part."""

    layout: type[S]  # the class of its state
    cpu_type: ClassVar[type[Processor[Any]]]
    video_type: ClassVar[type[Video[Any]] | None] = None
    input_type: ClassVar[type[Input[Any]]] = Input
    audio: ClassVar[Audio | None] = None
    first_unsaved: ClassVar[str | None] = None  # from this field on, snapshots leave all out
    clocks_per_second: ClassVar[int]
    interrupt_sources: ClassVar[Mapping[int, str]] = {}
    kept_banks: ClassVar[Sequence[str]] = ()  # the registers that `Event.banks` has
    interrupt_facts: ClassVar[InterruptFacts] = InterruptFacts()
    unemulated_names: ClassVar[Mapping[Any, str]] = {}
    processor: ClassVar[str | None] = None  # which one it models, of a machine that has two

    def __init__(self, block: Block[S] | None = None) -> None:
        self.block = block or Block(self.layout)
        super().__init__(self.block.state)
        self.cpu = self.cpu_type(self)
        self.video = self.video_type(self.state) if self.video_type else None
        self.input = self.input_type(self.state)
        self._limits, self._trace = self.state.limits, self.state.trace
        self._sound_log = self.state.sound_log
        self.breakpoints: Bytes = np.asarray(self._limits.breakpoints)
        self.write_breaks: Bytes = np.asarray(self._trace.write_breaks)
        self.read_breaks: Bytes = np.asarray(self._trace.read_breaks)
        self._saved = self.block.between("clock", self.first_unsaved)
        self.language: object = None  # the state of a BASIC that Python interprets, as plain data

    def advance(self, deadline: int, last_frame: int, logging: Logging) -> Stop:
        """Run whole instructions, until the clock reaches `deadline` at the latest."""
        limits, trace = self._limits, self._trace
        if self._sound_log.is_on:
            deadline = min(deadline, self.state.clock + self.clocks_per_second // READS_PER_SECOND)
        limits.deadline, limits.last_frame, limits.stop = deadline, last_frame, Stop.DEADLINE
        trace.logging, trace.event_count = logging, 0
        if logging is not Logging.HANDLERS:
            trace.skipping = False
        trace.stalled = 0
        self.run()
        self.state.next_event = 0  # it depends on the logging, and each run works it out anew
        return _STOPS[limits.stop]

    def other(self) -> "Model[Any] | None":
        """The same machine as its other processor sees it, if it has two."""
        return None

    def events(self) -> NDArray[Any]:
        """What the last `advance` logged. The next one overwrites it."""
        return rows(self._trace.events, Event, self._trace.event_count)

    def listen(self, is_on: bool = True) -> None:
        """Turn the sound log on or off. While it is on, call `take_steps` after each `advance`."""
        self._sound_log.is_on, self._sound_log.count = is_on, 0
        for level in self._sound_log.levels:
            level.is_known = False

    def take_steps(self) -> NDArray[Any]:
        """The changes in level since the last call. The next `advance` overwrites them."""
        count, self._sound_log.count = self._sound_log.count, 0
        return rows(self._sound_log.steps, Step, min(count, STEP_CAPACITY))

    @final
    def save(self) -> bytes:
        if self.video:
            self.video.clear_caches()
        if self.language is None:
            return self.save_hardware()
        language = _pickled(self.language)
        return b"".join([self.save_hardware(), language, len(language).to_bytes(4), HAS_LANGUAGE])

    @final
    def load(self, saved: bytes) -> None:
        self.language = None
        if saved.endswith(HAS_LANGUAGE):
            end = len(saved) - len(HAS_LANGUAGE) - 4
            start = end - int.from_bytes(saved[end : end + 4])
            saved, self.language = saved[:start], pickle.loads(saved[start:end])
        self.load_hardware(saved)

    @final
    def copy_from(self, other: "Model[S]") -> None:
        """Take all of another's state except its frame buffers, which may be most of the bytes."""
        self.language = other.language and pickle.loads(_pickled(other.language))
        self.copy_hardware(other)

    def save_hardware(self) -> bytes:
        return self._saved[: self.saved_length()].tobytes()

    def saved_length(self) -> int:
        """How many bytes a snapshot needs.

        Optional RAM comes last, and is left out unless fitted.
        """
        return len(self._saved)

    def load_hardware(self, saved: bytes) -> None:
        self._saved[: len(saved)] = np.frombuffer(saved, np.uint8)
        self.begin_log()

    def copy_hardware(self, other: "Model[S]") -> None:
        start, end = self._frame_buffer_span
        for part in slice(start), slice(end, other.saved_length()):
            self._saved[part] = other._saved[part]
        self.begin_log()

    @cached_property
    def _frame_buffer_span(self) -> tuple[int, int]:
        buffers = self.video.frame_buffers() if self.video else None
        start = 0 if buffers is None else buffers.ctypes.data - self._saved.ctypes.data
        return start, start + (0 if buffers is None else buffers.nbytes)

    def begin_log(self) -> None:
        """Forget what was known of the last run, so that this one is logged as its replay is."""
        trace = self._trace
        trace.skipping, trace.is_stack_saved, trace.epoch = False, False, trace.epoch + 1
        trace.handler_stack = trace.routine_stack = trace.possible_tear_count = 0

    def power_on(self) -> None:
        self.cpu.power_on()

    @abstractmethod
    def run(self) -> None:
        """Call the machine's compiled entry point."""

    def display_memory(self, written: Mapping[int, Set[int]]) -> DisplayMemory:
        """The RAM that the video reads, now or with any of the values in `written`, by register."""
        return DisplayMemory(frozenset(self.interrupt_facts.screen))

    def enabled_sources(self) -> int:
        """A bit for each source of maskable interrupts that is turned on."""
        return 0

    def movable_timer(self, source: int) -> MovableTimer | None:
        """The timer behind a source of interrupts, if it can be set to any clock."""
        return None

    def unseen(self) -> AbstractContextManager[None]:
        """See `Video.unseen`."""
        return self.video.unseen() if self.video else nullcontext()

    def screen(self) -> Bytes | None:
        return self.video.screen() if self.video else None

    def unemulated(self) -> Iterator[tuple[str, Location]]:
        """The missing features that the program has used, each with its last instruction."""
        missing_rom = {MISSING_ROM: "the real ROM's contents, read as data"}
        for feature, name in {**self.unemulated_names, **missing_rom}.items():
            if used := self.state.unemulated[feature]:
                yield name, Location.unpack(used - 1)


def converted(
    clock: int, of: Model[Any] | type[Model[Any]], to: Model[Any] | type[Model[Any]]
) -> int:
    """Convert a clock of one processor to the same moment on another."""
    return clock * to.clocks_per_second // of.clocks_per_second


def _pickled(data: object) -> bytes:
    """Pickle without a memo of shared objects, so that equal data always gives equal bytes."""
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.fast = True
    pickler.dump(data)
    return file.getvalue()
