"""From what a build did to the settings that do the same."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from beamkit_asm.diagnostics import count, first_few, suggestion
from kit import platforms
from kit.errors import UsageError
from kit.learning import batch_files, detection, shell_text, tables
from kit.learning.actions import Action, Graph, with_wrappers_as_steps
from kit.learning.recorder import Recorder
from kit.learning.tool_calls import Table
from kit.project.steps import files_named_in, relative

_LABEL_SUFFIXES = ".lbl", ".vs", ".lab", ".sym", ".lst", ".dbg"  # the best last
_MOST_NAMED = 6
_HOST_PROGRAMS = b"\x7fELF", b"\xcf\xfa\xed\xfe"  # how a tool for Linux or macOS starts


class NoProgramError(UsageError):
    pass


@dataclass
class Plan:
    settings: Table
    steps: list[Table]
    product: str
    remarks: list[str] = field(default_factory=list)  # on what could not be worked out
    obstacles: list[str] = field(default_factory=list)  # why its steps may not equal the build
    assembled: set[str] = field(default_factory=set)  # the files that its stages write

    @property
    def size(self) -> str:
        stages = sum("sources" in step for step in [self.settings, *self.steps])
        commands = sum("run" in step and tables.WHY_LEFT_OUT not in step for step in self.steps)
        return f"{count(stages, 'stage')} and {count(commands, 'command')}"


class Planner:
    def __init__(self, recorder: Recorder, output: str | None, machine: str | None) -> None:
        self.recorder, self.folder = recorder, recorder.scratch.folder
        needs_kit = recorder.assemblies.stood_in_for or recorder.has_skipped_emulator
        self.prefix = "kit stand-in -- " if needs_kit else ""
        actions = with_wrappers_as_steps(list(_with_headers_fixed(recorder.actions())), self.prefix)
        if not recorder.scratch.shows_reads:
            _guess_reads(actions, self.folder)
        self.graph = Graph(actions)
        self.candidates = detection.candidates(self.graph, self.folder)
        self.product = self._chosen(output and os.path.normpath(output))
        self.last = self.graph.makers.get(self.product) or [a for a in actions if a.stage][-1]
        stages = [each for each in self.graph.leading_to([self.last]) if each.stage]
        self.has_stage, self.has_image = (
            bool(stages),
            detection.is_image(self.folder / self.product),
        )
        # A failure in one of the program's own stages shows again when the kit builds it.
        assembled = {name for each in stages for name in each.outputs}
        self.has_other_failures = any(
            each not in stages and assembled.isdisjoint(each.outputs)
            for each in recorder.assemblies.failures
        )
        self.machine, self.remark = machine, ""
        if machine is None:
            program_of, path = recorder.assemblies.program_of, self.folder / self.product
            self.machine, remark = detection.machine_for(path, stages, program_of)
            self.remark = recorder.scratch.for_user(remark)

    def _chosen(self, output: str | None) -> str:
        if output and output not in self.graph.makers:
            raise NoProgramError(
                f"the build did not make '{output}'{suggestion(output, self.graph.makers)}"
            )
        if not (output or self.candidates or any(each.stage for each in self.graph.actions)):
            raise NoProgramError("the build made no program")
        return output or next(iter(self.candidates), "")

    def in_stages(self) -> Plan:
        """The plan in which the kit assembles, and so knows every line."""
        graph, last = self.graph, self.last
        actions = graph.leading_to([last, *self._data_file_actions()])
        is_top = self._can_be_project(last) and not any(last in graph.needs[a] for a in actions)
        listed = [a for a in actions if not a.runs_assembler and not (is_top and a is last)]
        steps = list(tables.Steps(graph, actions, self.folder).tables(listed))
        stages = [step for step in steps if "sources" in step]
        if is_top:
            settings = tables.without_leaks_to_stages(tables.of_stage(last, set()), stages)
        else:
            settings = {"dialect": stages[-1]["dialect"]} if stages else {}
            settings["output"] = self.product
        for stage in [each for each in stages if each["dialect"] == settings["dialect"]]:
            del stage["dialect"]
        if settings.get("dialect") == platforms.by_name(self.machine or "").dialect:
            del settings["dialect"]
        plan = Plan({"machine": self.machine, **settings}, steps, self.product)
        plan.remarks = [*self._remarks(actions), *self._about_booting(last)]
        plan.obstacles = list(self._obstacles(actions))
        plan.assembled = {name for each in actions if each.stage for name in each.outputs}
        return plan

    @property
    def why_no_stage(self) -> str:
        refusals = (each.refusal for each in self.graph.actions if each.refusal)
        return next(refusals, "it runs no assembler that the kit has")

    def as_one_step(self, line: str, reason: str) -> Plan:
        """The plan in which one step runs the whole build, and a label file gives the names."""
        whole = self.recorder.whole
        named = [name for each in self.graph.leading_to([self.last]) for name in each.labels]
        found = [name for name in {*whole.written, *named} if name.endswith(_LABEL_SUFFIXES)]
        stem = PurePath(self.product).stem.lower()
        found.sort(key=lambda name: (name in named, stem in name.lower(), _rank(name), name))
        labels = found[-1:] or named[-1:]
        read = {name for name in whole.read - whole.written if (self.folder / name).is_file()}
        inputs = tables.Steps(self.graph, [], self.folder).patterns(read)
        is_batch = line.partition(" ")[0].lower().endswith(batch_files.SUFFIXES)
        if self.prefix or is_batch:
            line = shell_text.with_stand_in(line)
        step = {"run": line, "inputs": inputs, "outputs": [self.product, *labels]}
        settings = {"machine": self.machine, "output": self.product}
        remarks = [f"A step runs the project's own build, since {reason}."]
        remarks += filter(None, [self.remark])
        if labels:
            settings["labels"] = labels[0]
        else:
            remarks.append(
                "The build writes no label file, so reports have only addresses. Have it write "
                "one, such as ld65's --dbgfile, and name that as `labels`."
            )
        return Plan(settings, [step], self.product, remarks)

    def _can_be_project(self, action: Action) -> bool:
        """Whether the last stage can be the top level of `kit.toml`, and not a step.

        It cannot if it only fixes a header, or lays out a disc in a dialect other than BeebAsm's.
        """
        stage = action.stage or {}
        is_disc = self.product.lower().endswith((".ssd", ".dsd", ".atr"))
        is_image = bool(stage) and stage["sources"] == [stage.get("output")]
        return bool(stage) and not is_image and (stage["dialect"] == "beebasm" or not is_disc)

    def _data_file_actions(self) -> Iterator[Action]:
        """An X16 program may load any file that is beside it."""
        if self.machine != "x16":
            return
        beside, others = self.product.rpartition("/")[0], self.candidates[1:]
        for name, action in self.graph.makers.items():
            is_data = detection.is_possible_program(name) and not name.lower().endswith(".img")
            path = self.folder / name
            is_there = name.startswith(beside) and path.is_file()
            is_data = is_data and is_there and not path.read_bytes().startswith(_HOST_PROGRAMS)
            if is_data and name not in (*others, *action.by_products, *action.labels):
                yield action

    def _remarks(self, actions: Sequence[Action]) -> Iterator[str]:
        yield from filter(None, [self.remark])
        made = {name for each in actions for name in each.outputs}
        if others := [name for name in self.candidates if name not in made]:
            names = first_few(others, _MOST_NAMED)
            yield f"The build also makes {names}. For one of those, give --output."
        for why in dict.fromkeys(each.why_left_out for each in actions if each.why_left_out):
            targets = dict.fromkeys(each.target for each in actions if each.why_left_out == why)
            names = first_few(list(targets), _MOST_NAMED)
            subject = f"Each rule for {names}" if len(targets) > 1 else f"The rule for {names}"
            yield f"{subject} is left out, since {why}."
        if not self.recorder.scratch.shows_reads:
            yield "This file system does not record what is read, so check each step's inputs."

    def _about_booting(self, last: Action) -> Iterator[str]:
        if (last.stage or {}).get("disc-option") == 0:
            yield 'The disc does not boot itself, so name its program, as in: boot = "*RUN GAME"'

    def _obstacles(self, actions: Sequence[Action]) -> Iterator[str]:
        for action in actions:
            if action.refusal:
                yield action.refusal
            if action.runs_assembler:
                files = first_few(sorted(action.outputs), _MOST_NAMED)
                yield f"`{action.text}` both runs an assembler and writes {files}"
            for maker in self.graph.needs[action]:
                for name in sorted(maker.by_products & self.graph.inputs[action]):
                    yield f"`{action.text}` reads {name}, which the kit does not write in that form"


def _with_headers_fixed(actions: Sequence[Action]) -> Iterator[Action]:
    """Merges each rgbfix into the stage that linked its ROM, if nothing touched the ROM between."""
    untouched: dict[str, Action] = {}
    for action in actions:
        stage = action.stage or {}
        is_rgbfix = "rgbfix" in stage and "rgblink" not in stage
        linker = untouched.get(stage["sources"][0]) if is_rgbfix else None
        if linker and linker.stage and stage["output"] == stage["sources"][0]:
            earlier = shlex.split(linker.stage["rgbfix"])
            linker.stage["rgbfix"] = shlex.join([*earlier, *shlex.split(stage["rgbfix"])])
            continue
        for name in action.changes.read | action.outputs:
            untouched.pop(name, None)
        if "rgblink" in stage and "output" in stage:
            untouched[stage["output"]] = action
        yield action


def _guess_reads(actions: Sequence[Action], folder: Path) -> None:
    """Assumes that each action reads the files that it names, and all that was made before it."""
    made: set[str] = set()
    for action in actions:
        named = files_named_in(action.text, folder / action.folder)
        action.changes.read |= made | {relative(path, folder) for path in named}
        made |= action.outputs


def _rank(name: str) -> int:
    return next(rank for rank, suffix in enumerate(_LABEL_SUFFIXES) if name.endswith(suffix))
