"""The calls that the ROM hands to Python. Each is a method named after its `trap_` label."""

from collections.abc import Callable

from beamkit_emu.machines.x16.board import CHARACTER_BANK
from beamkit_emu.machines.x16.model import CommanderX16
from kit.errors import RunError
from kit.firmware.memory import pushed_word, read_wrapping
from kit.firmware.x16 import characters, extended_calls, modes, mouse
from kit.firmware.x16.channels import FIRST_DRIVE, KEYBOARD, SCREEN, Channels
from kit.firmware.x16.drive.bus import Bus
from kit.firmware.x16.editor import BELL, Editor
from kit.firmware.x16.errors import unsupported
from kit.firmware.x16.file_loader import Loader
from kit.firmware.x16.graphics import canvas, console
from kit.firmware.x16.keyboard import Keyboard
from kit.firmware.x16.screen import Screen
from kit.firmware.x16.workspace import Workspace

OWN_CHARACTERS, CHARACTER_SETS, CHARACTERS_SIZE = 0, 13, 0x800
LAYOUT, LONGEST_LAYOUT_NAME = b"ABC/X16\0", 14
_CHIPS = {"VIA1_IER": 0x7F, "VIA2_IER": 0x7F, "IEN": 0x01}
_CHIPS |= {"VIA1_ACR": 0x40, "VIA1_T1CL": 0xFF, "VIA1_T1CH": 0xFF}  # it runs free, for entropy


def reset_chips(model: CommanderX16) -> None:
    for name, value in _CHIPS.items():
        model.write_block(model.registers[name], bytes([value]))


class Services:
    def __init__(self, workspace: Workspace, bus: Callable[[], Bus]) -> None:
        self.workspace = workspace
        self.bus = bus
        self.model = workspace.model
        self.cpu = self.model.state.cpu
        self.screen = Screen(workspace)
        self.editor = Editor(self.screen)

    def serve(self, trap: str) -> None:
        """The ROM goes on after its STP."""
        getattr(self, trap)()
        self.cpu.pc += 1

    @property
    def channels(self) -> Channels:
        return Channels(self.editor, self.bus())

    def trap_break(self) -> None:
        address = (pushed_word(self.model, 10) - 2) & 0xFFFF
        raise RunError(f"BRK at ${address:04X} with no handler on CBINV")

    def trap_print(self) -> None:
        if self.workspace["output_device"] >= FIRST_DRIVE:
            self.bus().write_byte()
            return
        if self.workspace["output_device"] != SCREEN:
            raise unsupported(f"CHROUT to device {self.workspace['output_device']}")
        if self.cpu.a == BELL and not self.workspace["in_quotes"]:
            self.cpu.pc = self.workspace.labels["ring_bell"] - 1
        self.editor.print(self.cpu.a)

    def trap_input_device(self) -> None:
        self.channels.read()

    def trap_open(self) -> None:
        self.channels.open()

    def trap_close(self) -> None:
        self.channels.close(self.cpu.a)

    def trap_choose_input(self) -> None:
        self.channels.choose("input_device")

    def trap_choose_output(self) -> None:
        self.channels.choose("output_device")

    def trap_release_drive(self) -> None:
        self.bus().release()

    def trap_close_device(self) -> None:
        self.channels.close_device(self.cpu.a)

    def trap_look_up_file(self) -> None:
        self.channels.look_up("logical_file", self.cpu.a)

    def trap_look_up_secondary(self) -> None:
        self.channels.look_up("secondary", self.cpu.y)

    def trap_extended_call(self) -> None:
        extended_calls.dispatch(self.workspace)

    def trap_reset_chips(self) -> None:
        reset_chips(self.model)

    def trap_show_bitmap(self) -> None:
        canvas.show_bitmap(self.screen.video)

    def trap_type_on_console(self) -> None:
        console.type_key(self.workspace, self.cpu.a)

    def trap_next_of_console(self) -> None:
        self.cpu.a = console.next_of_line(self.workspace)

    def trap_layout(self) -> None:
        cpu = self.cpu
        if cpu.carry:
            cpu.y, cpu.x = divmod(self.workspace.labels["layout_name"], 256)
            return
        name = read_wrapping(self.model, cpu.y << 8 | cpu.x, LONGEST_LAYOUT_NAME)
        if not name.startswith(LAYOUT):
            raise unsupported("keyboard layouts other than ABC/X16")

    def trap_start_input(self) -> None:
        self.editor.start_input()

    def trap_type(self) -> None:
        self.editor.type(self.cpu.a)

    def trap_next_input(self) -> None:
        self.cpu.a = self.editor.next_input()

    def trap_blink(self) -> None:
        self.screen.blink()

    def trap_place_cursor(self) -> None:
        self.screen.hide_cursor()
        self.screen.place(self.cpu.x, self.cpu.y)
        self.cpu.a = self.workspace["last_column"]

    def trap_next_key_event(self) -> None:
        self.cpu.a = Keyboard(self.workspace).next_event()

    def trap_take_key_event(self) -> None:
        Keyboard(self.workspace).take(self.cpu.a)

    def trap_reset_screen(self) -> None:
        self.workspace["input_device"], self.workspace["output_device"] = KEYBOARD, SCREEN
        modes.reset(self.screen)
        self._leave_cleared()

    def trap_screen_mode(self) -> None:
        cpu = self.cpu
        number = self.workspace["screen_mode"] if cpu.carry else cpu.a
        if number not in modes.MODES:
            cpu.x, cpu.carry = number, 1
        elif cpu.carry:
            mode = modes.MODES[number]
            cpu.a, cpu.x, cpu.y, cpu.carry = number, mode.columns, mode.rows, 0
        else:
            modes.set_mode(self.screen, number)
            self._leave_cleared()

    def trap_character_set(self) -> None:
        cpu, number = self.cpu, self.cpu.a
        if number >= CHARACTER_SETS:
            self.screen.video.seek(modes.CHARACTERS)
            return
        if number == OWN_CHARACTERS:
            self.screen.video.write(modes.CHARACTERS, self._own_characters())
        elif number != characters.KATAKANA:
            modes.choose_characters(self.screen, number)
        else:
            raise unsupported(f"character set {number}, which is Katakana")
        cpu.a = cpu.x = cpu.y = 0

    def trap_mouse(self) -> None:
        cpu = self.cpu
        mouse.configure(self.workspace, cpu.a, (cpu.x, cpu.y))
        cpu.a = cpu.x = cpu.y = 0

    def trap_take_packet(self) -> None:
        mouse.fetch(self.workspace)
        mouse.scan(self.workspace)

    def trap_scan_mouse(self) -> None:
        """A packet moves the pointer only once, however often this is called."""
        mouse.scan(self.workspace)
        self.workspace["packet"] = 0

    def trap_save(self) -> None:
        Loader(self.channels).save(has_header=True)

    def trap_save_without_header(self) -> None:
        Loader(self.channels).save(has_header=False)

    def trap_load(self) -> None:
        Loader(self.channels).load()

    def _own_characters(self) -> bytes:
        """The real KERNAL reads a program's character set with bank 6 of ROM and RAM in."""
        with self.workspace.in_bank(CHARACTER_BANK):
            return read_wrapping(self.model, self.cpu.y << 8 | self.cpu.x, CHARACTERS_SIZE)

    def _leave_cleared(self) -> None:
        """The registers are as the real one leaves them when it has cleared the screen."""
        cpu = self.cpu
        cpu.a, cpu.x, cpu.y, cpu.carry = self.workspace["last_column"], 1, 2, 0
