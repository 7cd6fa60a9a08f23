"""VERA's 32 registers, and the two ports into its memory."""

import numpy as np

from beamkit_emu.arrays import byte_at, item_at, set_byte, set_item
from beamkit_emu.chips.vera import composer, fx, line_buffers, palette, pcm, ports
from beamkit_emu.chips.vera.state import (
    AUDIO_LOW,
    PALETTE,
    PROGRESSIVE,
    SOUND,
    SPRITES,
    UNSCALED,
    VIDEO,
    VRAM_SIZE,
    WIDTH,
    X_SCALE,
    X_SCROLL_HIGH,
    X_STOP,
    Y_SCALE,
    Y_SCROLL_HIGH,
    Y_STOP,
    Vera,
    beam_x,
    set_vram,
    vram_at,
)
from beamkit_emu.compiler import cold, hot

ADDR_L, ADDR_M, ADDR_H, DATA0, DATA1, CTRL, IEN, ISR, IRQ_LINE, DISPLAY = range(10)
LAYERS, AUDIO_CTRL, AUDIO_RATE, AUDIO_DATA, SPI = 0x0D, 0x1B, 0x1C, 0x1D, 0x1E

RESET = 0x80
DEFAULT_PALETTE = np.frombuffer(palette.DEFAULT, np.uint8)


@cold
def reset(vera: Vera) -> None:
    vera.control = vera.enabled = vera.flags = vera.irq_line = vera.collisions = 0
    vera.can_copy_row = False
    pcm.reset(vera.pcm)
    fx.reset(vera.fx)
    for index in range(8):
        set_byte(vera.display, index, 0)
        set_byte(item_at(vera.layers, 0).registers, index % 7, 0)
        set_byte(item_at(vera.layers, 1).registers, index % 7, 0)
        item_at(vera.ports, index & 1).address = item_at(vera.ports, index & 1).mode = 0
    vera.display[VIDEO] = PROGRESSIVE
    vera.display[X_SCALE] = vera.display[Y_SCALE] = UNSCALED
    vera.display[X_STOP], vera.display[Y_STOP] = WIDTH // 4, 240
    for index in range(len(DEFAULT_PALETTE)):
        store(vera, PALETTE + index, byte_at(DEFAULT_PALETTE, index))
    for address in range(SOUND, VRAM_SIZE):
        if not PALETTE <= address < SPRITES:
            set_vram(vera, address, 0)


@hot
def status(vera: Vera) -> int:
    return vera.flags | AUDIO_LOW * pcm.is_low(vera.pcm)


@hot
def requests(vera: Vera) -> int:
    return status(vera) & vera.enabled


@hot
def display_place(vera: Vera, register: int) -> int:
    return 4 * (vera.control >> 1) + register - DISPLAY


@cold
def peek(vera: Vera, register: int) -> int:
    # This counter is the renderer's, which is a line ahead of the beam.
    scan_line = 511 if vera.line >= 512 else (vera.line + 1) & 0x1FF
    if register <= DATA1:
        return peek_port(vera, register)
    if register == CTRL:
        return vera.control
    if register == IEN:
        return vera.irq_line >> 8 << 7 | scan_line >> 8 << 6 | vera.enabled
    if register == ISR:
        return status(vera)
    if register == IRQ_LINE:
        return scan_line & 0xFF
    if register < LAYERS:
        place = display_place(vera, register)
        field = vera.field << 7 if place == VIDEO else 0
        return byte_at(vera.display, place) | field if place < fx.CTRL else fx.peek(vera.fx, place)
    if register < AUDIO_CTRL:
        layer, place = divmod(register - LAYERS, 7)
        return byte_at(item_at(vera.layers, layer).registers, place)
    if register == AUDIO_CTRL:
        return pcm.status(vera.pcm)
    if register == SPI:
        return 0xFF  # with no card in the slot
    return vera.pcm.rate if register == AUDIO_RATE else 0


@hot
def peek_port(vera: Vera, register: int) -> int:
    if register >= DATA0:
        return item_at(vera.ports, register - DATA0).fetched
    port = item_at(vera.ports, vera.control & 1)
    return (port.address | port.mode << 16) >> 8 * register & 0xFF


@hot
def read(vera: Vera, register: int) -> int:
    if register <= DATA1:
        return read_port(vera, register)
    value = peek(vera, register)
    if DISPLAY <= register < LAYERS:
        fx.after_read(vera.fx, display_place(vera, register))
    return value


@hot
def read_port(vera: Vera, register: int) -> int:
    value = peek_port(vera, register)
    if register >= DATA0:
        if vera.fx.control:
            fx.after_data_read(vera, register - DATA0)
        else:
            ports.step(vera, item_at(vera.ports, register - DATA0))
    return value


@cold
def write(vera: Vera, register: int, value: int, now: int) -> None:
    line_buffers.prepare_for_change(vera)
    if register <= DATA1:
        write_port(vera, register, value, now)
    elif register < DISPLAY:
        write_control(vera, register, value)
    elif register < LAYERS and display_place(vera, register) < fx.CTRL:
        composer.compose_up_to(vera, beam_x(vera, now))
        place = display_place(vera, register)
        set_byte(vera.display, place, value & 0x7F if place == VIDEO else value)
        set_byte(vera.watches, VRAM_SIZE + place, 0)
    elif register < LAYERS:
        fx.write(vera, display_place(vera, register), value)
    elif register < AUDIO_CTRL:
        layer, place = divmod(register - LAYERS, 7)
        mask = 0x0F if place == X_SCROLL_HIGH or place == Y_SCROLL_HIGH else 0xFF
        set_byte(item_at(vera.layers, layer).registers, place, value & mask)
    elif AUDIO_CTRL <= register <= AUDIO_DATA:
        write_audio(vera, register, value)


@hot
def write_port(vera: Vera, register: int, value: int, now: int) -> None:
    if register >= DATA0:
        write_data(vera, register - DATA0, value, now)
        return
    port = item_at(vera.ports, vera.control & 1)
    if register == ADDR_L and vera.control & 1:
        value = fx.low_address(vera.fx, port, value)
    both = (port.address | port.mode << 16) & ~(0xFF << 8 * register) | value << 8 * register
    port.address, port.mode = both & VRAM_SIZE - 1, both >> 16 & 0xFE
    port.fetched = vram_at(vera, port.address)


@hot
def write_data(vera: Vera, index: int, value: int, now: int) -> None:
    line_buffers.prepare_for_change(vera)
    port = item_at(vera.ports, index)
    if vera.fx.control and port.address < SOUND:
        fx.write_data(vera, index, value)
        return
    if PALETTE <= port.address < SPRITES:
        composer.compose_up_to(vera, beam_x(vera, now))
    store(vera, port.address, value)
    if vera.fx.control:
        fx.step(vera, index)
    else:
        ports.step(vera, port)


@hot
def write_audio(vera: Vera, register: int, value: int) -> None:
    if register == AUDIO_CTRL:
        pcm.write_control(vera.pcm, value)
    elif register == AUDIO_RATE:
        pcm.write_rate(vera.pcm, value)
    else:
        pcm.add_byte(vera.pcm, value)


@hot
def write_control(vera: Vera, register: int, value: int) -> None:
    if register == CTRL and value & RESET:
        reset(vera)
    elif register == CTRL:
        vera.control = value
    elif register == IEN:
        vera.enabled, vera.irq_line = value & 0x0F, vera.irq_line & 0xFF | value >> 7 << 8
    elif register == ISR:
        vera.flags &= ~(value & 7)
    else:
        vera.irq_line = vera.irq_line & 0x100 | value


@hot
def store(vera: Vera, address: int, value: int) -> None:
    set_vram(vera, address, value)
    if address >= SPRITES:
        vera.sprites_end = vera.most_sprite_time = 0
    elif address >= PALETTE:
        colour = vram_at(vera, address & ~1) | (vram_at(vera, address | 1) & 15) << 8
        set_item(vera.colours, (address - PALETTE) >> 1, colour)
