"""What an editor shows of a machine that has stopped: its stack, its variables and expressions."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from beamkit_asm.errors import KitError
from kit.dap.connection import Json
from kit.dap.sources import Sources
from kit.debugger import Debugger, expressions
from kit.debugger.call_stack import Frame
from kit.debugger.triggers import number_text
from kit.errors import UsageError
from kit.live.play.controls import Controls


class Group(NamedTuple):
    """A scope, or a variable that can be expanded."""

    processor: str | None
    members: Callable[[], list[Json]]


class Inspection:
    """Each processor is a thread. Frames and groups keep their ids until the machine moves."""

    def __init__(self, controls: Controls, sources: Sources) -> None:
        self._controls, self._debugger, self._sources = controls, controls.debugger, sources
        self._frames: list[tuple[str | None, Frame]] = []
        self._groups: list[Group] = []

    def forget(self) -> None:
        self._frames, self._groups = [], []

    def threads(self, arguments: Json) -> Json:
        processors = enumerate(self._debugger.machine.processors, 1)
        return {"threads": [{"id": number, "name": each.title} for number, each in processors]}

    def stack_trace(self, arguments: Json) -> Json:
        choose_thread(self._debugger, arguments)
        frames, start = self._debugger.call_stack, arguments.get("startFrame") or 0
        chosen = frames[start:][: arguments.get("levels") or None]
        return {"stackFrames": list(map(self._frame, chosen)), "totalFrames": len(frames)}

    def scopes(self, arguments: Json) -> Json:
        frame = self._choose_frame(arguments)
        names = self._debugger.variables.near(frame.source) if frame and frame.source else []
        groups: dict[str, Callable[[], list[Json]]] = {
            "Registers": self._registers,
            "Variables near this line": lambda: self._readable(names),
            "Beam": self._beam,
            "Chips": self._chips,
        }
        return {
            "scopes": [
                {"name": name, "variablesReference": self._group(members), "expensive": False}
                for name, members in groups.items()
            ]
        }

    def variables(self, arguments: Json) -> Json:
        return {"variables": self._members(arguments)}

    def set_variable(self, arguments: Json) -> Json:
        members = self._members(arguments)
        found = next((each for each in members if each["name"] == arguments["name"]), {})
        if "evaluateName" not in found:
            raise UsageError(f"'{arguments['name']}' cannot be changed here")
        return self.set_expression(
            {"expression": found["evaluateName"], "value": arguments["value"]}
        )

    def set_expression(self, arguments: Json) -> Json:
        """The editor offers the old value as it was shown, such as "$1F (31) at $0070"."""
        self._choose_frame(arguments)
        target, text = arguments["expression"], arguments["value"].split(" at $")[0].split(" (")[0]
        self._controls.handle({"do": "assign", "target": target, "text": text})
        return {"value": self._debugger.show(target)}

    def evaluate(self, arguments: Json) -> Json:
        self._choose_frame(arguments)
        found = self._variable(text := arguments["expression"].strip(), text)
        return {"result": found.pop("value"), **found}

    def _frame(self, frame: Frame) -> Json:
        self._frames.append((self._debugger.processor, frame))
        hint = {"routine": "normal", "interrupt": "label"}.get(frame.kind, "subtle")
        return {
            "id": len(self._frames),
            "name": str(frame),
            "line": 0,
            "column": 0,
            "instructionPointerReference": f"0x{frame.location.address:04X}",
            "presentationHint": hint,
            **self._sources.place(frame.source),
        }

    def _choose_frame(self, arguments: Json) -> Frame | None:
        number: int = arguments.get("frameId", 0)
        if number not in range(1, len(self._frames) + 1):
            return None
        self._debugger.processor, frame = self._frames[number - 1]
        return frame

    def _group(self, members: Callable[[], list[Json]]) -> int:
        self._groups.append(Group(self._debugger.processor, members))
        return len(self._groups)

    def _members(self, arguments: Json) -> list[Json]:
        if (number := arguments["variablesReference"]) not in range(1, len(self._groups) + 1):
            return []  # the machine has moved on
        self._debugger.processor, members = self._groups[number - 1]
        return list(members())

    def _variable(self, name: str, expression: str) -> Json:
        value = self._debugger.show(expression)
        found = {"name": name, "value": value, "evaluateName": expression, "variablesReference": 0}
        with suppress(KitError):  # not every value is an address
            start = expressions.place(expression, self._debugger.focus).addresses.start
            found["memoryReference"] = f"0x{start:04X}"
        return found

    def _readable(self, names: list[str]) -> list[Json]:
        found = []
        for name in names:
            try:
                found.append(self._variable(name, name))
            except KitError as error:
                found.append(_read_only(name, str(error)))
        return found

    def _registers(self) -> list[Json]:
        cpu = self._debugger.focus.model.cpu
        found = []
        for name, most in {
            **cpu.registers,
            **cpu.register_pairs,
            **dict.fromkeys(cpu.flags, 1),
        }.items():
            found.append(self._variable(name, f"cpu.{name}"))
            if most > 0xFF:
                found[-1]["value"] = f"${cpu.get_register(name):04X}"
        return found

    def _beam(self) -> list[Json]:
        machine = self._debugger.focus
        beam = zip(("line", "clock"), machine.beam, strict=True) if machine.model.video else ()
        values = {"frame": machine.frame, **dict(beam), "clocks since power-on": machine.clock}
        return [_read_only(name, f"{value:,}") for name, value in values.items()]

    def _chips(self) -> list[Json]:
        def registers(values: dict[str, int]) -> list[Json]:
            return [_read_only(name, number_text(value)) for name, value in values.items()]

        return [
            _read_only(chip, "") | {"variablesReference": self._group(partial(registers, values))}
            for chip, values in self._debugger.chips.items()
        ]


def choose_thread(debugger: Debugger, arguments: Json) -> None:
    processors = dict(enumerate(debugger.machine.processors, 1))
    debugger.processor = processors.get(arguments.get("threadId", 0), debugger.focus).processor


def _read_only(name: str, value: str) -> Json:
    hint = {"attributes": ["readOnly"]}
    return {"name": name, "value": value, "variablesReference": 0, "presentationHint": hint}
