"""A line is the same whether it is drawn by dots, by tiles or whole. Python runs the PPU here."""

import numpy as np
import pytest

from beamkit_emu.chips.dmg_ppu import pipeline, registers, timing
from beamkit_emu.chips.dmg_ppu.registers import BGP, LCDC, OBP0, OBP1, SCX, SCY, WX, WY
from beamkit_emu.chips.dmg_ppu.state import LCD_ON, WIDTH
from beamkit_emu.compiler import wired
from beamkit_emu.machines.game_boy.color.model import GameBoyColor
from beamkit_emu.machines.game_boy.model import GameBoy

DRAWN_FROM = [LCDC, SCY, SCX, BGP, OBP0, OBP1, WX]
BY_DOTS = {pipeline.is_at_plain_tile: lambda ppu: False}


def first_line(model_type, seed, writes, wiring):
    """Its pixels, and when mode 3 ended. Each write is a dot and a register, or None for WY."""
    model, chance = model_type(), np.random.default_rng(seed)
    model.power_on()
    ppu = model.state.ppu
    for memory in ppu.vram, ppu.oam, getattr(ppu, "inks", []):
        memory[:] = chance.integers(0, 256, len(memory)).tolist()
    ppu.oam[0:40:4] = chance.integers(0, 20, 10).tolist()
    start = ppu.line_start + (timing.LAST_LINE + 1 - ppu.line) * timing.LINE_DOTS
    with wired(model.wiring | wiring):
        for dot, address in [(-10, each) for each in DRAWN_FROM] + writes:
            value = int(chance.integers(256)) | LCD_ON * (address == LCDC)
            registers.write(ppu, address or WY, value if address else 0, start + dot)
        timing.catch_up(ppu, start + timing.LINE_DOTS - 1)
    return ppu.shades[ppu.drawing * len(ppu.shades) // 2 :][:WIDTH], ppu.drawing_end


@pytest.mark.parametrize("model_type", [GameBoy, GameBoyColor])
@pytest.mark.parametrize("seed", range(12))
def test_tiles_give_what_dots_do(model_type, seed):
    chance = np.random.default_rng(seed)
    dots, addresses = sorted(chance.integers(21, 70, 3) * 4), chance.choice(DRAWN_FROM, 3)
    writes = [(int(dot), int(address)) for dot, address in zip(dots, addresses, strict=True)]
    assert first_line(model_type, seed, writes, {}) == first_line(model_type, seed, writes, BY_DOTS)


@pytest.mark.parametrize("model_type", [GameBoy, GameBoyColor])
@pytest.mark.parametrize("seed", range(12))
def test_a_whole_line_gives_what_dots_do(model_type, seed):
    whole = first_line(model_type, seed, [], {})
    assert whole == first_line(model_type, seed, [(100, None)], BY_DOTS)
