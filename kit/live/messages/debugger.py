"""What the page is told of breakpoints, watches, the call stack and the code around the CPU."""

from beamkit_asm.errors import KitError
from beamkit_asm.source import printable
from kit.debugger import Breakpoint, Debugger
from kit.debugger.breakpoints import BeamBreakpoint, LineBreakpoint
from kit.live.latest_messages import Json
from kit.live.play.controls import Controls
from kit.reports.diagnostics_json import source_json

MESSAGES_SHOWN = 100
INSTRUCTIONS_BEFORE, INSTRUCTIONS_AFTER = 8, 40


def debugger_message(controls: Controls) -> Json:
    debugger, is_paused = controls.debugger, controls.is_paused
    messages = list(debugger.log)[: -MESSAGES_SHOWN - 1 : -1]
    return {
        "breakpoints": [
            _breakpoint(each) for each in debugger.breakpoints if each is not controls.goal
        ],
        "log": [
            {"text": printable(each.text), "frame": each.frame, "source": source_json(each.source)}
            for each in messages
        ],
        "watches": list(debugger.watches.items()),
        "stack": _stack(debugger) if is_paused and controls.wants_stack else None,
        "code": _code(debugger, controls.code_target) if is_paused else None,
        "edited": controls.is_edited,
    }


def _breakpoint(breakpoint: Breakpoint) -> Json:
    found: Json = {
        "name": str(breakpoint),
        "trigger": str(breakpoint.trigger),
        "count": breakpoint.count,
        "fault": breakpoint.fault,
        "note": breakpoint.note,
    }
    if isinstance(breakpoint, LineBreakpoint):
        found["source"] = {"file": breakpoint.source.name, "line": breakpoint.line}
    if isinstance(breakpoint, BeamBreakpoint):
        found["beam"] = breakpoint.line, breakpoint.clock
    return found


def _stack(debugger: Debugger) -> list[Json]:
    return [
        {
            "name": printable(str(each)),
            "kind": each.kind,
            "is_guess": each.is_guess,
            "address": str(each.location),
            "source": source_json(each.source),
        }
        for each in debugger.call_stack
    ]


def _code(debugger: Debugger, target: str) -> Json:
    try:
        lines = debugger.disassemble(target, INSTRUCTIONS_AFTER, INSTRUCTIONS_BEFORE)
    except KitError as error:
        return {"fault": str(error), "lines": []}
    here = debugger.focus.identify(debugger.focus.cpu.pc)
    return {
        "lines": [
            {
                "address": f"${each.location.address:04X}",
                "bytes": each.data.hex(" ").upper(),
                "label": each.label and printable(each.label),
                "text": printable(each.text),
                "source": source_json(each.source),
                "is_current": each.location == here,
            }
            for each in lines
        ]
    }
