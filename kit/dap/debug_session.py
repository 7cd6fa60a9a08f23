"""Answers an editor on the machine's thread, and tells it when the machine stops."""

import re
from collections.abc import Callable

from beamkit_asm import checkpoints
from beamkit_asm.errors import KitError
from kit.dap.breakpoints import Breakpoints
from kit.dap.connection import Connection, Json, Request
from kit.dap.inspection import Inspection, choose_thread
from kit.dap.memory import MemoryViews
from kit.dap.sources import Sources
from kit.debugger import Hit
from kit.errors import RunError, UsageError
from kit.live.play.controls import Controls

# What the debug console takes, beside expressions.
_COMMANDS = re.compile(r"back to (?P<text>.+)|(?P<do>step|back) (?P<unit>line|frame)")


class DebugSession:
    def __init__(self, connection: Connection, controls: Controls, sources: Sources) -> None:
        self._connection, self._controls, self._sources = connection, controls, sources
        self._debugger = controls.debugger
        self._breakpoints = breakpoints = Breakpoints(self._debugger, sources)
        self._inspection = inspection = Inspection(controls, sources)
        memory = MemoryViews(controls, sources)
        self._handlers: dict[str, Callable[[Json], Json]] = {
            "setBreakpoints": breakpoints.set_breakpoints,
            "setFunctionBreakpoints": breakpoints.set_function_breakpoints,
            "setInstructionBreakpoints": breakpoints.set_instruction_breakpoints,
            "setExceptionBreakpoints": lambda arguments: {},  # a crash always stops
            "dataBreakpointInfo": breakpoints.data_breakpoint_info,
            "setDataBreakpoints": breakpoints.set_data_breakpoints,
            "threads": inspection.threads,
            "stackTrace": inspection.stack_trace,
            "scopes": inspection.scopes,
            "variables": inspection.variables,
            "setVariable": inspection.set_variable,
            "setExpression": inspection.set_expression,
            "evaluate": inspection.evaluate,
            "readMemory": memory.read_memory,
            "writeMemory": memory.write_memory,
            "disassemble": memory.disassemble,
            "exceptionInfo": self._exception_info,
        }
        self.is_configured = False
        self.reason = "entry"  # for the next stop, unless that is a breakpoint or a crash
        self._reported: object = None  # the stop that the editor knows of, or None if it is running
        self._program: object = None
        self._last_message = 0

    def handle(self, request: Request) -> None:
        try:
            if move := self._move_for(request):
                self._move(request, move)
            elif request.command in self._handlers:
                with checkpoints.checking(lambda: None):  # a new build must not cancel the answer
                    answer = self._handlers[request.command](request.arguments)
                self._connection.respond(request, answer)
            else:
                raise UsageError(f"the request '{request.command}' is not supported")
        except KitError as error:
            self._connection.refuse(request, str(error))
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            self._connection.refuse(request, f"the request's arguments are wrong: {error!r}")

    def expect_stop(self, reason: str) -> None:
        """Report the next stop even if the machine has not moved, since the editor waits."""
        self.reason, self._reported = reason, None

    def report_changes(self) -> None:
        """Tell the editor what has changed. The page and a save can move the machine too."""
        controls, machine = self._controls, self._debugger.machine
        is_new_build, self._program = machine.program is not self._program, machine.program
        for each in self._breakpoints.changes(is_new_build):
            self._connection.send_event("breakpoint", reason="changed", breakpoint=each)
        self._report_log()
        stop = (machine, machine.clock, controls.stopped_by) if controls.is_paused else None
        if self.is_configured and stop != self._reported:
            self._reported = stop
            self._inspection.forget()
            if stop:
                self._report_stop(controls.stopped_by)
            else:
                self.reason = "pause"
                self._connection.send_event(
                    "continued", threadId=self._thread, allThreadsContinued=True
                )

    def _move_for(self, request: Request) -> Json | None:
        """The live page's request for the same move, or None if this is not a move."""
        arguments = request.arguments
        choose_thread(self._debugger, arguments)
        is_by_instruction = arguments.get("granularity") == "instruction"
        unit = "source" if self._debugger.source and not is_by_instruction else "instruction"
        if request.command == "evaluate" and arguments.get("context") == "repl":
            typed = _COMMANDS.fullmatch(arguments["expression"].strip())
            return typed and {**typed.groupdict(), "do": typed["do"] or "back to write"}
        moves: dict[str, Json] = {
            "continue": {"do": "resume"},
            "pause": {"do": "pause"},
            "next": {"do": "over", "unit": unit},
            "stepIn": {"do": "step", "unit": unit},
            "stepOut": {"do": "out"},
            "stepBack": {"do": "back", "unit": unit},
            "reverseContinue": {"do": "run back"},
            "backToWrite": {"do": "back to write", "text": arguments.get("expression")},
        }
        return moves.get(request.command)

    def _move(self, request: Request, move: Json) -> None:
        """The protocol wants the response first, so a failure is reported in the console."""
        self._connection.respond(request, {"result": "", "variablesReference": 0})
        if move["do"] != "pause":
            self._connection.send_event(
                "continued", threadId=self._thread, allThreadsContinued=True
            )
            self.expect_stop("pause" if move["do"] == "resume" else "step")
        try:
            self._controls.handle(move)
        except KitError as error:
            self._connection.send_event("output", category="important", output=f"{error}\n")

    def _report_stop(self, cause: Hit | RunError | None) -> None:
        details: Json = {"reason": self.reason}
        self.reason = "step"  # in case the next step is taken on the page
        if isinstance(cause, RunError):
            details = {"reason": "exception", "description": "Crashed", "text": cause.message}
        elif cause:
            reason = "data breakpoint" if cause.access else "breakpoint"
            numbers = self._breakpoints.numbers_of(cause.breakpoint)
            details = {"reason": reason, "hitBreakpointIds": numbers}
        if cause and (isinstance(cause, RunError) or cause.access or cause.fault):
            text = cause.message if isinstance(cause, RunError) else str(cause)
            details.setdefault("description", f"Paused on {text}")
            self._connection.send_event(
                "output", output=f"{text}\n", **self._sources.place(cause.source)
            )
        self._connection.send_event(
            "stopped", threadId=self._thread, allThreadsStopped=True, **details
        )

    def _report_log(self) -> None:
        log = self._debugger.log
        if not log or log[-1].number == self._last_message:
            return
        if lost := max(log[0].number - self._last_message - 1, 0):
            self._connection.send_event(
                "output", output=f"({lost:,} messages came too fast to keep)\n"
            )
        for each in log:
            if each.number > self._last_message:
                place = self._sources.place(each.source)
                self._connection.send_event("output", output=f"{each.text}\n", **place)
        self._last_message = log[-1].number

    def _exception_info(self, arguments: Json) -> Json:
        cause = self._controls.stopped_by
        text = cause.message if isinstance(cause, RunError) else "the program has not crashed"
        return {"exceptionId": "crash", "description": text, "breakMode": "always"}

    @property
    def _thread(self) -> int:
        return self._debugger.machine.processors.index(self._debugger.focus) + 1
