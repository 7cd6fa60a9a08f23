"""OPEN and the calls that go with it: for the keyboard, the screen and the drive."""

from kit.firmware.memory import read_wrapping
from kit.firmware.x16.drive import dos
from kit.firmware.x16.drive.bus import Bus
from kit.firmware.x16.editor import Editor
from kit.firmware.x16.errors import unsupported

KEYBOARD, SCREEN, FIRST_DRIVE = 0, 3, 4  # devices
TOO_MANY_FILES, FILE_OPEN, FILE_NOT_OPEN, FILE_NOT_FOUND, DEVICE_NOT_PRESENT = range(1, 6)
NOT_INPUT_FILE, NOT_OUTPUT_FILE, MISSING_NAME, ILLEGAL_DEVICE = range(6, 10)
SHOW_ERRORS, SHOW_PROGRESS = 0x40, 0x80  # as SETMSG is given them
MOST_FILES = 10
NO_SECONDARY = 0x80
CARRIAGE_RETURN = 13
_TABLES = {
    "logical_file": "file_numbers",
    "device": "file_devices",
    "secondary": "file_secondaries",
}


class Channels:
    def __init__(self, editor: Editor, bus: Bus) -> None:
        self.editor, self.bus, self.workspace = editor, bus, editor.workspace
        self.cpu = self.workspace.cpu

    def open(self) -> None:
        workspace = self.workspace
        number, device, count = (
            workspace[each] for each in ("logical_file", "device", "file_count")
        )
        workspace["status"] = 0
        if not number or self._index_of("logical_file", number) is not None:
            return self.fail(FILE_OPEN if number else NOT_INPUT_FILE)
        if count >= MOST_FILES:
            return self.fail(TOO_MANY_FILES)
        workspace["secondary"] |= dos.DATA
        workspace["file_count"] += 1
        for name, table in _TABLES.items():
            workspace.array(table, MOST_FILES)[count] = workspace[name]
        if device < FIRST_DRIVE and device not in (KEYBOARD, SCREEN):
            return self.fail(ILLEGAL_DEVICE)
        if self._has_channel and workspace["name_length"]:
            if not self.bus.address(device):
                return self.fail(DEVICE_NOT_PRESENT)
            self.bus.dos.tell(dos.OPEN | workspace["secondary"], self.name)
        return self._succeed(device)

    def close(self, number: int) -> None:
        workspace, self.cpu.carry = self.workspace, 0
        if (index := self._index_of("logical_file", number)) is None:
            return
        self._select(index)
        if self._has_channel and workspace["device"] == dos.DEVICE:
            self.bus.dos.tell(dos.CLOSE | workspace["secondary"] & dos.CHANNEL_BITS)
        workspace["file_count"] -= 1
        for name in _TABLES.values():
            table = workspace.array(name, MOST_FILES)
            table[index] = table[min(workspace["file_count"], MOST_FILES - 1)]

    def close_device(self, device: int) -> None:
        if device in (self.workspace["input_device"], self.workspace["output_device"]):
            self.clear()
        while (index := self._index_of("device", device)) is not None:
            self.close(int(self.workspace.array("file_numbers", MOST_FILES)[index]))

    def look_up(self, variable: str, value: int) -> None:
        """LKUPLA and LKUPSA: find an open file by its number or its secondary address."""
        index, cpu = self._index_of(variable, value), self.cpu
        cpu.carry = int(index is None)
        if index is not None:
            self._select(index)
            cpu.a, cpu.x, cpu.y = (self.workspace[name] for name in _TABLES)

    def choose(self, variable: str) -> None:
        """CHKIN and CHKOUT: set `variable`, the input or output device, from the file in X."""
        workspace, is_output = self.workspace, variable == "output_device"
        workspace["status"] = 0
        if (index := self._index_of("logical_file", self.cpu.x)) is None:
            return self.fail(FILE_NOT_OPEN)
        self._select(index)
        device = workspace["device"]
        if device == KEYBOARD and is_output:
            return self.fail(NOT_OUTPUT_FILE)
        if device not in (KEYBOARD, SCREEN):
            if not self.bus.address(device):
                return self.fail(DEVICE_NOT_PRESENT)
            (self.bus.dos.listen if is_output else self.bus.dos.talk)(workspace["secondary"])
        workspace[variable] = device
        return self._succeed(device)

    def clear(self) -> None:
        self.bus.release()
        self.workspace["input_device"], self.workspace["output_device"] = KEYBOARD, SCREEN

    def read(self) -> None:
        if self.workspace["input_device"] < FIRST_DRIVE:
            raise unsupported(f"input from device {self.workspace['input_device']}")
        if self.workspace["status"]:
            self.cpu.a, self.cpu.carry = CARRIAGE_RETURN, 0
        else:
            self.bus.read_byte()

    @property
    def name(self) -> bytes:
        """The file name that SETNAM was given."""
        workspace = self.workspace
        return read_wrapping(
            workspace.model, workspace.number("name_address"), workspace["name_length"]
        )

    def fail(self, error: int) -> None:
        self.clear()
        self.say(SHOW_ERRORS, f"\rI/O ERROR #{error}")
        self.cpu.a, self.cpu.x, self.cpu.y, self.cpu.carry = error, SCREEN, 0, 1

    def say(self, kind: int, text: str) -> None:
        if self.workspace["messages"] & kind:
            self.editor.print_text(text)

    @property
    def _has_channel(self) -> bool:
        return (
            self.workspace["device"] >= FIRST_DRIVE and self.workspace["secondary"] < NO_SECONDARY
        )

    def _index_of(self, variable: str, value: int) -> int | None:
        count = min(self.workspace["file_count"], MOST_FILES)
        values = self.workspace.array(_TABLES[variable], count).tolist()
        return values.index(value) if value in values else None

    def _select(self, index: int) -> None:
        for name, table in _TABLES.items():
            self.workspace[name] = int(self.workspace.array(table, MOST_FILES)[index])

    def _succeed(self, device: int) -> None:
        self.cpu.a, self.cpu.x, self.cpu.carry = device, 0, 0
