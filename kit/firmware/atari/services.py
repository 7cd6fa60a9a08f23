"""The calls that the ROM hands to Python. Each is a method named after its `trap_` label."""

from kit.errors import RunError
from kit.firmware.atari import editor, keyboard, screen, startup
from kit.firmware.atari.errors import NO_FUNCTION, SUCCESS, DeviceError
from kit.firmware.atari.file_handler import FileHandler
from kit.firmware.atari.media import Media
from kit.firmware.atari.screen import Screen
from kit.firmware.atari.workspace import Workspace
from kit.firmware.memory import pushed_word

DRAW, FILL = 17, 18


class Services:
    def __init__(self, memory: Workspace, media: Media) -> None:
        self.memory = memory
        self.media = media
        self.cpu = memory.cpu

    def serve(self, trap: str) -> None:
        """The ROM goes on after its JAM, with a status in Y."""
        try:
            self.cpu.y = getattr(self, trap)() or SUCCESS
        except DeviceError as error:
            self.cpu.y, self.cpu.carry = error.status, 0
        self.cpu.pc += 1

    def trap_reset(self) -> None:
        startup.reset(self.memory, self.cpu.a, self.media.wants_basic)

    def trap_break(self) -> None:
        address = (pushed_word(self.memory.model, 3) - 2) & 0xFFFF
        raise RunError(f"BRK at ${address:04X} with no handler on VBREAK")

    def trap_boot_error(self) -> None:
        raise RunError("the disk's boot code returned with carry set, which is a BOOT ERROR")

    def trap_serial(self) -> None:
        self.media.drive.serve(self.memory)

    def trap_file_command(self) -> int:
        return FileHandler(self.memory, self.media.files).command()

    def trap_file_put(self) -> int:
        return FileHandler(self.memory, self.media.files).put()

    def trap_open_editor(self) -> None:
        screen.open_mode(self.memory, 0, 0)
        self.cpu.a = 0

    def trap_open_mode(self) -> None:
        number, self.cpu.a = self.cpu.a, 0
        screen.open_mode(self.memory, number, self.memory["ICAX1Z"])

    def trap_screen_get(self) -> None:
        surface = Screen(self.memory)
        if not self.memory["DINDEX"]:
            surface.hide_cursor()
        self.cpu.a = self.memory["ATACHR"] = surface.get()

    def trap_screen_put(self) -> None:
        surface = Screen(self.memory)
        if self.memory["DINDEX"]:
            surface.put(self.cpu.a)
        else:
            editor.Editor(surface).put_plainly(self.cpu.a)

    def trap_draw(self) -> None:
        command = self.memory["ICCOMZ"]
        if command not in (DRAW, FILL):
            raise DeviceError(NO_FUNCTION)
        self.memory["FILFLG"] = command == FILL
        Screen(self.memory).draw(fills=command == FILL)

    def trap_editor_put(self) -> None:
        active = editor.active(self.memory)
        active.put(self.cpu.a)
        self.cpu.carry = active.wants_buzzer

    def trap_begin_input(self) -> None:
        editor.active(self.memory).begin_input()

    def trap_end_input(self) -> None:
        line = editor.active(self.memory).end_input()
        self.memory.write_hidden("input_line", line[::-1])
        self.memory["BUFCNT"] = len(line)

    def trap_next_input(self) -> None:
        """The line is kept backwards, so BUFCNT is both the count left and the next index."""
        self.cpu.a = self.memory.read_hidden("input_line", self.memory["BUFCNT"] or 1)[-1]
        self.memory["BUFCNT"] -= 1

    def trap_translate_key(self) -> None:
        character = keyboard.take(self.memory)
        self.cpu.a, self.cpu.carry = character or 0, character is None
