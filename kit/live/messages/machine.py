"""What the page is told of the program that is running, and of the machine's state."""

from beamkit_asm.source import printable
from beamkit_emu.model.video import Placement
from kit.debugger import Hit
from kit.errors import RunError
from kit.live.latest_messages import Json
from kit.live.messages.debugger import debugger_message
from kit.live.messages.memory import memory_message
from kit.live.play import keyboard
from kit.live.play.controls import Controls
from kit.machine.machine import Machine
from kit.project import scene_files
from kit.project.build import Build
from kit.project.project import Project
from kit.reports import build_settings
from kit.reports.diagnostics_json import source_json


def program_message(number: int, build: Build, machine: Machine, is_replay: bool) -> Json:
    model = machine.model
    return {
        "build": number,
        "is_replay": is_replay,
        "title": printable(build.project.title),
        "machine": machine.title,
        "dialect": build.project.dialect.name,
        "settings": printable(" ".join(build_settings.as_options(build))),
        "raster": model.video and model.video.raster._asdict(),
        "pixel_aspect": model.video.pixel_aspect if model.video else 1.0,
        "channels": model.audio.channels if model.audio else [],
        "keys": keyboard.layout_of(machine),
    }


def state_message(number: int, controls: Controls) -> Json:
    debugger, machine = controls.debugger, controls.debugger.machine
    model, focus = machine.model, debugger.focus
    whose = f"{focus.processor}: " if focus.processor else ""
    return {
        "build": number,
        "paused": controls.is_paused,
        "stop": _stop(controls.stopped_by),
        "timeline": controls.wants_timeline,
        "muted": sorted(controls.muted),
        "frame": machine.frame,
        "clock": machine.clock,
        "beam": machine.beam,
        "placement": (model.video.placement() if model.video else Placement(0, 0, 1))._asdict(),
        "source": source_json(debugger.source),
        "place": whose + printable(focus.describe(focus.cpu.pc)),
        "instruction": debugger.instruction,
        "halted": bool(focus.model.cpu.is_halted),
        "cpu": {name: _register(focus, name, most) for name, most in model.cpu.registers.items()},
        "chips": {
            chip: {name: f"{value:02X}" for name, value in registers.items()}
            for chip, registers in debugger.chips.items()
        },
        "memory": memory_message(controls.memory_target, focus),
        "recording": _recording(controls),
        **debugger_message(controls),
    }


def _recording(controls: Controls) -> Json:
    play, place = controls.recorder.play, controls.place_to_return_to
    return {
        "start": controls.playback.start,
        "end": play.end,
        "presses": sum(each.is_down for each in play.keys.changes),
        "pin": controls.pin and controls.pin.frame,
        "returns_to": place and place.frame,
    }


def scenes_message(project: Project) -> Json:
    return {"names": scene_files.names(project), "chosen": project.scene}


def _register(machine: Machine, name: str, most: int) -> str:
    return f"{machine.model.cpu.get_register(name):0{len(f'{most:X}')}X}"


def _stop(cause: Hit | RunError | None) -> Json | None:
    if cause is None:
        return None
    text = cause.message if isinstance(cause, RunError) else str(cause)
    return {"text": text, "crash": isinstance(cause, RunError), "source": source_json(cause.source)}
