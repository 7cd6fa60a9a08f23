"""The calls that the ROM hands to Python. Each is a method named after its `trap_` label."""

import re
from collections.abc import Callable
from typing import Any

from kit.errors import RunError
from kit.firmware.acorn import strings
from kit.firmware.acorn.channels import Access
from kit.firmware.acorn.errors import CallError
from kit.firmware.acorn.filing_calls import FilingCalls
from kit.firmware.acorn.filing_system import FilingSystem
from kit.firmware.acorn.open_files import EXEC_HANDLE, SPOOL_HANDLE
from kit.firmware.acorn.workspace import CALL_A, CALL_X
from kit.firmware.errors import unsupported

BRKV = 0x0202
VDU_23_PARAMETER = 0x031B
COMMAND_BUFFER = 0x0700  # where BASIC would have read the line
LONGEST_LINE = 255
BAD_COMMAND = 254
KEY_BUFFER, KEYS, KEY_READ_INDEX, KEY_WRITE_INDEX = 0x3E0, 32, 0x2D8, 0x2E1
FIRST_FUNCTION_KEY = 0x80
BASIC_SLOT, SOFT_KEY_LENGTH, SOFT_KEY = 0x24B, 0x268, 0x2C9

_IDLE_LINE = re.compile(r"$|REM|\*\s*B(ASIC|(A|AS|ASI)?\.)$", re.IGNORECASE)


class Services(FilingCalls):
    def __init__(
        self, files: FilingSystem, boot_line: str, failures: set[str], basic: Callable[[], Any]
    ) -> None:
        super().__init__(files, failures)
        self.boot_line, self.basic = boot_line, basic

    def serve(self, name: str) -> None:
        if name.startswith("unsupported_"):
            raise unsupported(self._describe(name.removeprefix("unsupported_").replace("_", " ")))
        super().serve(name)

    def _describe(self, call: str) -> str:
        peek = self.workspace.model.peek
        if call in ("OSBYTE", "OSWORD"):
            number, x = peek(CALL_A), peek(CALL_X)
            call += f" &{number:02X} ({number})" + (f" with X={x}" if call == "OSBYTE" else "")
        elif call == "VDU 23":
            call += f",{peek(VDU_23_PARAMETER)}"
        elif call == "VDU 2":
            call += " (the printer)"
        return call

    def _raise(self, error: CallError) -> None:
        """With no handler on BRKV the run stops here, while the reason is still known."""
        if self.workspace.number_at(BRKV) == self.workspace.labels["trap_error"]:
            self._tolerate_in_boot_file(error.number, error.text)
            if self.workspace.model.language and self.basic().catch(error.number, error.text):
                return
            raise RunError(f"nothing on BRKV handles {error}") from None
        self.workspace.write_hidden("error_block", self._error_block(error))
        self.workspace.go_to("error_block")

    def trap_error(self) -> None:
        self._tolerate_in_boot_file(*self.workspace.last_error)
        self.workspace.catch_error(self.basic)

    def _tolerate_in_boot_file(self, number: int, text: str) -> None:
        """After a "Bad command" in a boot file, BASIC prints the error and reads on.

        Discs rely on that, to hold commands that only another model has.
        """
        model = self.workspace.model
        is_typed = model.language and number == BAD_COMMAND and self.open_files.has_more_to_exec
        if is_typed and self.basic().report_errors_of_typed_line():
            self.failures.add(f"a line of the boot file gave error {number}, {text!r}")

    def trap_next_boot_line(self) -> None:
        line = self._exec_line() if self.workspace["has_booted"] else self.boot_line
        self.workspace["has_booted"] = 1
        while line is not None and _IDLE_LINE.match(line):
            line = self._exec_line()
        if line is None and not self._has_keys():
            self.workspace.go_to("finished")
            return
        if line is None or not line.startswith("*"):
            self.trap_start_basic(line or "")
            return
        text = line[:LONGEST_LINE].encode("latin-1", "replace") + b"\r"
        self.workspace.model.write_block(COMMAND_BUFFER, text)
        self.cpu.y, self.cpu.x = divmod(COMMAND_BUFFER, 256)

    def trap_start_basic(self, line: str = "") -> None:
        self.basic().start(line[:LONGEST_LINE].encode("latin-1", "replace"))

    def _has_keys(self) -> bool:
        """A loader may end by leaving a command for BASIC in the keyboard's buffer."""
        peek = self.workspace.model.peek
        keys, first = self.workspace.read(KEY_BUFFER, KEYS) * 2, peek(KEY_READ_INDEX) % KEYS
        waiting = keys[first:][: (peek(KEY_WRITE_INDEX) - first) % KEYS]
        return any(key == ord("\r") or key >= FIRST_FUNCTION_KEY for key in waiting)

    def _exec_line(self) -> str | None:
        line = bytearray()
        while (byte := self.open_files.exec_byte()) is not None and byte not in b"\r\n":
            line.append(byte)
        return line.decode("latin-1").strip() if line or byte is not None else None

    def trap_exec_byte(self) -> None:
        byte = self.open_files.exec_byte()
        if byte is None:
            self.workspace.go_to("take_typed_character")
        else:
            self.cpu.y = byte

    def trap_start_string(self) -> None:
        strings.start(self.workspace)

    def trap_read_string(self) -> None:
        strings.read(self.workspace)

    def trap_clear_soft_keys(self) -> None:
        self.commands(self.files).soft_keys.clear()

    def trap_start_soft_key(self) -> None:
        length = len(self.commands(self.files).soft_keys[self.cpu.a])
        self.workspace.model.write_block(SOFT_KEY, bytes([self.cpu.a]))
        self.workspace.model.write_block(SOFT_KEY_LENGTH, bytes([length]))

    def trap_soft_key_byte(self) -> None:
        model = self.workspace.model
        text = self.commands(self.files).soft_keys[model.peek(SOFT_KEY)]
        left = max(model.peek(SOFT_KEY_LENGTH), 1)
        self.cpu.y = text.rjust(left, b"\0")[-left]
        model.write_block(SOFT_KEY_LENGTH, bytes([left - 1]))

    def trap_enter_language(self) -> None:
        if self.cpu.x != self.workspace.model.peek(BASIC_SLOT):
            raise unsupported(f"OSBYTE &8E (142) for the language in slot {self.cpu.x}")
        self.trap_start_basic()

    def trap_close_exec(self) -> None:
        self.open_files.redirect(EXEC_HANDLE, None, Access.INPUT)

    def trap_close_spool(self) -> None:
        self.open_files.redirect(SPOOL_HANDLE, None, Access.OUTPUT)

    def trap_command(self) -> None:
        self.workspace.store(strings.STRING, bytes([self.cpu.x, self.cpu.y]), "the command's place")
        self.commands(self.files).execute(self.workspace.text_at(self.workspace.block))

    def trap_select_tape(self) -> None:
        self.commands(self.files).command_tape("")
