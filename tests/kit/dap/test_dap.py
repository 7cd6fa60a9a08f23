"""`kit dap`, over its streams, as an editor drives it."""

import base64
import itertools
import json
import queue
import subprocess
import sys
import threading
import urllib.request
from http.client import parse_headers
from pathlib import Path

import pytest

PROGRAM = """\
ORG &2000
lives = &70 : frames = &71
.start
    SEI
    LDA #3 : STA lives : LDA #0 : STA frames
    LDA #LO(handler) : STA &204 : LDA #HI(handler) : STA &205
    LDA #&7F : STA &FE4E : LDA #&82 : STA &FE4E
    CLI
.main JMP main
.handler
    LDA #2 : STA &FE4D
    JSR count
    LDA &FC
    RTI

.count
    INC frames
    LDX frames : CPX #3 : BNE done
    STA lives - 3, X
.done RTS
"""


class Editor:
    def __init__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen([sys.executable, "-m", "kit", "dap"], **pipes)
        self.messages, self.events, self.numbers = queue.Queue(), [], itertools.count(1)
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def _read(self):
        while length := parse_headers(self.process.stdout).get("Content-Length"):
            self.messages.put(json.loads(self.process.stdout.read(int(length))))

    def send(self, command, **arguments):
        request = {"type": "request", "seq": next(self.numbers), "command": command}
        data = json.dumps(request | {"arguments": arguments}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        self.process.stdin.flush()
        while (message := self.messages.get(timeout=120))["type"] == "event":
            self.events.append(message)
        assert message["request_seq"] == request["seq"]
        return message

    def ask(self, command, **arguments):
        response = self.send(command, **arguments)
        assert response["success"], response["message"]
        return response["body"]

    def event(self, name):
        while not (found := [each for each in self.events if each["event"] == name]):
            self.events.append(self.messages.get(timeout=120))
        self.events.remove(found[0])
        return found[0]["body"]

    def move(self, command, **arguments):
        """Gives the reason for the stop, and the line."""
        self.ask(command, threadId=1, **arguments)
        return self.event("stopped")["reason"], self.stack()[0]["line"]

    def stack(self):
        return self.ask("stackTrace", threadId=1)["stackFrames"]

    def value(self, expression):
        return self.ask("evaluate", expression=expression, context="watch")["result"]

    def break_at(self, *breakpoints):
        source = {"path": str(Path("main.asm").absolute())}
        return self.ask("setBreakpoints", source=source, breakpoints=breakpoints)["breakpoints"]


@pytest.fixture
def editor(save):
    save("main.asm", PROGRAM)
    editor = Editor()
    assert editor.ask("initialize", adapterID="beamkit")["supportsStepBack"]
    yield editor
    editor.ask("disconnect")
    with editor.process:
        editor.reader.join()
        assert b"Traceback" not in editor.process.stderr.read()
    assert editor.process.returncode == 0


@pytest.fixture
def launched(editor):
    editor.ask("launch", target="main.asm", stopOnEntry=True)
    editor.event("initialized")
    assert editor.move("configurationDone") == ("entry", 4)
    return editor


def test_a_spoilt_variable_is_followed_back_from_a_handler(launched):
    moved, _ = launched.break_at(
        {"line": 15, "condition": "[frames] == 5"},
        {"line": 13, "hitCondition": "2", "logMessage": "{[frames]} so far"},
    )
    assert (moved["line"], moved["message"]) == (17, "line 15 makes no instruction, so it is on 17")
    assert launched.move("continue") == ("breakpoint", 17)
    assert "2 so far\n" in [each["body"].get("output") for each in launched.events]
    names = ["count", "handler", "the operating system", "interrupt: vsync", "main"]
    assert [each["name"] for each in launched.stack()] == names
    assert launched.move("stepOut") == ("step", 13)
    assert launched.value("lives") == "2 at $0070"
    launched.break_at()
    watched = launched.ask("dataBreakpointInfo", name="lives")
    launched.ask("setDataBreakpoints", breakpoints=[{"dataId": watched["dataId"]}])
    assert launched.move("reverseContinue") == ("data breakpoint", 19)
    assert (launched.value("lives"), launched.value("x")) == ("3 at $0070", "3")
    assert launched.move("stepBack") == ("step", 18)
    assert launched.move("next", granularity="instruction") == ("step", 18)
    typed = {"expression": "back to frames", "context": "repl"}
    assert launched.move("evaluate", **typed) == ("data breakpoint", 17)
    assert launched.move("restart") == ("entry", 4)
    with urllib.request.urlopen(launched.event("page")["url"]) as page:
        assert "frame-ancestors" not in page.headers["Content-Security-Policy"]


def test_registers_and_memory_are_shown_and_edited(launched):
    assert launched.move("stepIn") == ("step", 5)
    scopes = launched.ask("scopes", frameId=launched.stack()[0]["id"])["scopes"]
    registers, nearby = (each["variablesReference"] for each in scopes[:2])
    launched.ask("setVariable", variablesReference=registers, name="x", value="$20 + 1")
    launched.ask("writeMemory", memoryReference="0x0070", data=base64.b64encode(b"\7\10").decode())
    found = launched.ask("variables", variablesReference=nearby)["variables"]
    shown = [(each["name"], each["value"]) for each in found]
    assert shown == [("lives", "7 at $0070"), ("frames", "8 at $0071")]
    assert launched.value("x") == "$21 (33)"
    read = launched.ask("readMemory", memoryReference="0x2000", offset=1, count=2)
    assert base64.b64decode(read["data"]) == b"\xa9\3"
    place = {"memoryReference": "0x2001", "instructionOffset": -1, "instructionCount": 3}
    lines = launched.ask("disassemble", **place)["instructions"]
    assert [each["instruction"] for each in lines] == ["start: SEI", "LDA #$03", "STA $70"]
    place = {"memoryReference": "0x0000", "instructionOffset": -5, "instructionCount": 9}
    assert len(launched.ask("disassemble", **place)["instructions"]) == 9
    assert "did you mean 'lives'" in launched.send("evaluate", expression="live")["message"]
    assert not launched.send("readMemory")["success"]
    assert "not supported" in launched.send("goto")["message"]


def test_a_save_moves_a_breakpoint_and_a_crash_stops(launched, save):
    launched.break_at({"line": 19})
    save(
        "main.asm", PROGRAM.replace("    CLI\n", "    CLI\n\n").replace(".done RTS", ".done EQUB 2")
    )
    assert launched.event("breakpoint")["breakpoint"]["line"] == 20
    assert "JAM" in launched.event("stopped")["text"]
    assert launched.move("stepBack")[0] == "step"


def test_a_launch_that_fails_says_where_and_can_be_tried_again(editor, save):
    assert "no program" in editor.send("threads")["message"]
    assert "missing.asm" in editor.send("launch", target="missing.asm")["message"]
    save("main.asm", "LDA #1\nLDQ #2")
    assert "main.asm:2" in editor.send("launch", target="main.asm")["message"]
