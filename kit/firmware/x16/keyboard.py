"""The keyboard's driver. Like the real one, it takes a key from the SMC only when it is run."""

from beamkit_emu.chips import snes_pad, x16_smc
from kit.firmware.x16 import key_layout
from kit.firmware.x16.key_layout import RELEASED
from kit.firmware.x16.key_names import with_bit
from kit.firmware.x16.screen import Screen
from kit.firmware.x16.workspace import Workspace

BUFFER_SIZE = 10
JOYSTICKS, JOYSTICK_SIZE, PRESENT, ABSENT = 5, 3, 0x00, 0xFF
STOP = 0x03

# The button of joystick 0 that each place in `joystick_keys` works, and its usual key.
_BUTTONS = "RIGHT LEFT DOWN UP START SELECT Y B B R L X A A".split()
_FIRST_KEYS = bytes.fromhex("59 4F 54 53 2B 2C 1F 2E 3C 30 21 20 2F 3A")
JOYSTICK_KEYS = len(_BUTTONS)


class Keyboard:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.joysticks = workspace.array("joysticks", JOYSTICKS * JOYSTICK_SIZE).reshape(-1, 3)
        self.peripherals = workspace.model.state.peripherals

    def reset(self) -> None:
        """Joystick 0 is not there until a key has been pressed."""
        self.joysticks[:] = ABSENT
        self.joysticks[1, 2] = PRESENT
        self.workspace.array("joystick_keys", JOYSTICK_KEYS)[:] = list(_FIRST_KEYS)

    def show_hardware(self) -> None:
        """Copy the SMC's and the controller's state to where the interrupt handler looks.

        The handler then needs no call to Python in a frame where nothing has happened.
        """
        workspace, smc = self.workspace, self.peripherals.smc
        workspace.array("controller", 2)[:] = divmod(~self.peripherals.pad.held & 0xFFFF, 256)
        workspace["has_key"], workspace["has_packet"] = smc.key_count, x16_smc.has_packet(smc)

    def scan(self) -> None:
        """Do what the interrupt handler would, when there is no handler on KEYHDL."""
        self.joysticks[1, :2] = self.workspace.array("controller", 2)
        while self.workspace["has_key"]:
            self.take(self.next_event())

    def next_event(self) -> int:
        event = int(x16_smc.take_key(self.peripherals.smc))
        self.show_hardware()
        return event

    def take(self, event: int) -> None:
        """Act on a key event. A handler on KEYHDL may have changed it, or made it 0."""
        workspace, number, pressed = self.workspace, event & ~RELEASED, not event & RELEASED
        if not event:
            return
        self._work_joystick(number, pressed)
        if bit := key_layout.MODIFIERS.get(number):
            workspace["modifiers"] = with_bit(workspace["modifiers"], bit, pressed)
        code = key_layout.code_of(number, workspace["modifiers"], is_iso=Screen(workspace).is_iso)
        workspace["stop_is_down"] = pressed and code == STOP
        if pressed and code:
            self.put(code)

    def put(self, code: int) -> None:
        if (count := self.workspace["key_count"]) < BUFFER_SIZE:
            self.workspace.array("keys", BUFFER_SIZE)[count] = code
            self.workspace["key_count"] += 1

    def _work_joystick(self, number: int, pressed: bool) -> None:
        joystick, numbers = self.joysticks[0], self.workspace.array("joystick_keys", JOYSTICK_KEYS)
        joystick[2] = PRESENT
        for button in (name for name, key in zip(_BUTTONS, numbers, strict=True) if key == number):
            place, bit = divmod(snes_pad.BUTTONS.index(button), 8)
            joystick[place] = with_bit(int(joystick[place]), 0x80 >> bit, not pressed)
