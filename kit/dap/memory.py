"""An editor's views of memory: as bytes, and as instructions. Both show what the CPU sees."""

from base64 import b64decode, b64encode

from kit.dap.connection import Json
from kit.dap.sources import Sources
from kit.debugger.disassembly import Instruction
from kit.debugger.terms import Place
from kit.live.play.controls import Controls

SIZE = 0x10000
MOST_INSTRUCTIONS = 2000


class MemoryViews:
    def __init__(self, controls: Controls, sources: Sources) -> None:
        self._controls, self._debugger, self._sources = controls, controls.debugger, sources

    def read_memory(self, arguments: Json) -> Json:
        start, count = self._address(arguments), arguments["count"]
        memory = self._debugger.focus.memory
        data = memory[start : min(start + count, SIZE)] if 0 <= start < SIZE else b""
        found = {"address": hex(start), "data": b64encode(data).decode()}
        return found | {"unreadableBytes": count - len(data)}

    def write_memory(self, arguments: Json) -> Json:
        data = b64decode(arguments["data"])
        Place.of(self._address(arguments), len(data), None).write(self._debugger.focus, data)
        self._controls.is_edited = True
        return {"bytesWritten": len(data)}

    def disassemble(self, arguments: Json) -> Json:
        """Pads the result beyond the ends of memory, since the protocol fixes its length."""
        start, first = self._address(arguments), arguments.get("instructionOffset") or 0
        wanted = range(first, first + min(arguments["instructionCount"], MOST_INSTRUCTIONS))
        before, count = (min(max(each, 0), MOST_INSTRUCTIONS) for each in (-first, wanted.stop))
        lines = self._debugger.disassemble(start, count, before) if 0 <= start < SIZE else []
        known = dict(enumerate(lines, -sum(each.location.address < start for each in lines)))
        return {
            "instructions": [
                self._instruction(known[index]) if index in known else _beyond(index)
                for index in wanted
            ]
        }

    def _address(self, arguments: Json) -> int:
        offset = int(arguments.get("offset") or 0)
        return self._debugger.evaluate(arguments["memoryReference"]) + offset

    def _instruction(self, line: Instruction) -> Json:
        place = self._sources.place(line.source)
        return {
            "address": f"0x{line.location.address:04X}",
            "instructionBytes": line.data.hex(" ").upper(),
            "instruction": f"{line.label}: {line.text}" if line.label else line.text,
            **({"symbol": line.label} if line.label else {}),
            **({"location": place["source"], "line": place["line"]} if place else {}),
        }


def _beyond(index: int) -> Json:
    address = "-1" if index < 0 else hex(SIZE + index)
    return {"address": address, "instruction": "", "presentationHint": "invalid"}
