"""From the names of keys and buttons to the hardware that has them."""

from beamkit_emu.chips import snes_pad, x16_smc
from beamkit_emu.machines.x16.port_a import Peripherals
from kit.firmware.x16.key_layout import KEYS, RELEASED, SHIFT

_PAD = [f"JOY{name}" for name in snes_pad.BUTTONS]
NAMES = [*KEYS, *_PAD, *x16_smc.MOUSE_KEYS]


def set_key(port: Peripherals, name: str, pressed: bool) -> None:
    if name in _PAD:
        port.pad.held = with_bit(port.pad.held, snes_pad.FIRST_BIT >> _PAD.index(name), pressed)
    elif name in x16_smc.MOUSE_KEYS:
        port.smc.mouse = with_bit(port.smc.mouse, 1 << x16_smc.MOUSE_KEYS.index(name), pressed)
    else:
        _type(port.smc, name, pressed)


def _type(smc: x16_smc.Smc, name: str, pressed: bool) -> None:
    key = KEYS[name]
    events = [key.number | RELEASED * (not pressed)]
    if key.number == SHIFT:
        smc.shift_is_down = pressed
    elif pressed and key.needs_shift and not smc.shift_is_down:
        events = [SHIFT, *events, SHIFT | RELEASED]
    for event in events:
        x16_smc.add_key(smc, event)


def with_bit(bits: int, bit: int, is_set: bool) -> int:
    return bits & ~bit | bit * is_set
