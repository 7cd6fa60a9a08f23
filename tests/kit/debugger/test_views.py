"""The views of what each video chip holds."""

import random

import numpy as np
import pytest

import kit
from beamkit_asm.location import Location
from kit.debugger import Debugger
from kit.errors import RunError, UsageError


def shown_part(sheet):
    x, y, width, height = sheet.outline
    return np.roll(sheet.picture, (-y, -x), (0, 1))[:height, :width]


def poke(machine, values):
    for address, value in values:
        machine.model.write_block(address, bytes([value]))


@pytest.mark.parametrize(("name", "control"), [("gb", 0x91), ("gb", 0x89), ("gbc", 0x81)])
def test_a_game_boys_map_is_what_the_ppu_draws(boot_gb, name, control):
    rng, machine = random.Random(1), boot_gb("jr @", "ds $143 - @, 0\ndb $80", machine=name)
    for bank in range(2) if name == "gbc" else [-1]:
        machine.model.write_at(Location(0x8000, bank), rng.randbytes(0x2000))
    poke(machine, [(0xFF40, control), (0xFF42, 200), (0xFF43, 133), (0xFF47, 0x1E), (0xFF68, 0x80)])
    poke(machine, [(0xFF69, value) for value in rng.randbytes(64)])
    machine.run(3)
    sheet = Debugger(machine).views["Map $9C00" if control & 8 else "Map $9800"]
    assert (shown_part(sheet) == machine.screen).all()
    assert sheet.at(17, 9).address == (0x9C22 if control & 8 else 0x9822)


def test_the_colors_tiles_objects_and_palettes(boot_gb):
    machine = boot_gb("jr @", "ds $143 - @, 0\ndb $80", machine="gbc")
    machine.model.write_at(Location(0x8120, 1), b"\x80\x00")
    machine.model.write_block(0xFE04, bytes([26, 28, 0x12, 0x2B]))
    poke(machine, [(0xFF6A, 0x80 + 3 * 8 + 2), (0xFF6B, 0x1F), (0xFF6B, 0)])
    views = Debugger(machine).views
    row, red = views["Objects"].rows[1], [255, 0, 0]
    assert (row.values["Palette"], row.values["Flags"]) == ("OBJ3", "bank 1, flipped across")
    assert (row.item.address, row.item.on_screen) == (0xFE04, (20, 10, 8, 8))
    assert row.picture[0, 7].tolist() == [*red, 255]
    assert row.picture[:, :, 3].sum() == 255
    assert views["Tiles"].picture[8, 128 + 16].tolist() == red
    assert views["Tiles"].at(128 + 16, 8).text == "Tile $12 at $01:8120, shown in OBJ3"
    assert views["Palettes"].at(5 * 24, 3 * 12).text == "Colour 1 of OBJ3: red 31, green 0, blue 0"


@pytest.mark.parametrize("config", [0x60, 0x68, 0x61, 0x62, 0x6B, 0x04, 0x05, 0x06, 0x07])
def test_veras_layer_is_what_it_draws(boot_x16, config):
    rng, machine = random.Random(config), boot_x16("SEI")
    machine.model.video.write_vram(0, rng.randbytes(0x1F9C0))
    tiles = rng.randrange(256) & (0xFE if config & 4 else 0xFF)
    layer = [config, rng.randrange(256), tiles, *rng.randbytes(4)]
    poke(machine, [*enumerate([0x11, 64, 64], 0x9F29), *enumerate(layer, 0x9F2D)])
    machine.run(3)
    sheet = Debugger(machine).views["Layer 0"]
    picture = shown_part(sheet) if sheet.outline else sheet.picture
    assert (picture == machine.screen[::2, ::2]).all()


def test_veras_sprite_is_what_it_draws(boot_x16):
    machine = boot_x16("SEI")
    machine.model.video.write_vram(0x2000, random.Random(1).randbytes(256))
    machine.model.video.write_vram(0x1FC08, bytes([0, 1, 50, 0, 20, 0, 0x0D, 0x63]))
    poke(machine, [(0x9F29, 0x41)])
    machine.run(3)
    row = Debugger(machine).views["Sprites"].rows[1]
    assert (row.values["Size"], row.values["Data"]) == ("32x16", "$02000")
    assert row.item.on_screen == (50, 20, 32, 16)
    assert (row.picture[:, :, :3] == machine.screen[20:36, 50:82]).all()


LIST = """
    LDA #LO(list) : STA &230 : LDA #HI(list) : STA &231
    LDA #LO(dli) : STA &200 : LDA #HI(dli) : STA &201
    LDA #5 : STA &D404 : LDA #&C0 : STA &D40E
.stay JMP stay
.dli PHA : LDA #&40 : STA &D40A : STA &D409 : PLA : RTI
.list EQUB &70, &C2, 0, &30, &14, 1 : EQUW more
ORG &2100
.more EQUB &0F, &41 : EQUW list
"""


def test_the_display_list_is_as_antic_runs_it(boot):
    debugger = Debugger(boot(LIST, machine="atari"))
    debugger.run(3)
    debugger.break_on_beam(26)
    debugger.run()
    views, start = debugger.views, debugger.evaluate("list")
    rows = views["Display list"].rows
    columns = "Lines", "Instruction", "Screen", "Characters"
    assert [[row.values[each] for each in columns] for row in rows] == [
        ["8-15", "8 blank", "", ""],
        ["16-23", "mode 2, LMS $3000, DLI", "$3000-$3027", "$E000"],
        ["24-31", "mode 4, HSCROL 5", "$3028-$3057", "$4000"],
        ["32", "JMP $2100", "", ""],
        ["33", "mode F", "$3058-$307F", ""],
        ["34-247", f"JVB ${start:04X}", "", ""],
    ]
    assert [row.item.address for row in rows[2:5]] == [start + 4, start + 5, 0x2100]
    assert [row.is_at_beam for row in rows].index(True) == 2
    assert views["Characters"].note.startswith("$4000 in mode 4, $E000 in mode 2.")
    assert views["Characters"].at(8, 40).address == 0xE000 + 33 * 8
    assert views["Colours"].rows[6].values["Value"] == "$94"


def test_after_a_crash_the_display_list_is_the_last_whole_one(boot):
    debugger = Debugger(boot(LIST, machine="atari"))
    debugger.run(3)
    debugger.assign("stay", 2)  # a JAM
    with pytest.raises(RunError):
        debugger.run(1)
    table = debugger.views["Display list"]
    assert (len(table.rows), "the last frame" in table.note) == (6, True)
    assert debugger.pixel(100, 10).text.startswith("Mode 2: character $00 at column 11")


def test_the_ataris_players(boot):
    machine = boot("\n.stay JMP stay", machine="atari")
    poke(machine, [(0xD400, 0x2E), (0xD407, 0x44), (0xD01D, 3), (0xD001, 0x50), (0xD009, 3)])
    views = Debugger(machine).views
    assert views["Player memory"].at(40, 100).address == 0x4400 + 0x280 + 50
    assert views["Players"].rows[1].item.on_screen == (2 * (0x50 - 0x2C), 0, 64, 240)


@pytest.mark.parametrize(
    ("name", "mode"), [("bbc", 2), ("bbc", 4), ("bbc", 7), ("master", 129), ("electron", 5)]
)
def test_an_acorn_screen_is_what_the_monitor_shows(boot, name, mode):
    codes = [22, mode, 23, 1, *[0] * 8, 31, 0, 31 if mode != 7 else 24, 10, 10]  # which scrolls it
    source = "".join(f"\nLDA #{code} : JSR OSWRCH" for code in codes)
    machine = boot(source + "\nSEI\n.stay JMP stay", machine=name)
    machine.run(20)
    noise = bytes(each for each in random.Random(1).randbytes(0x6000) if each & 0x7F != 8)
    machine.model.write_at(Location(0x3000, 1 if mode == 129 else -1), noise[:0x5000])
    machine.run(3)
    picture = Debugger(machine).views["Screen"].picture
    left, top, _ = machine.model.video.placement()
    assert (picture == machine.screen[top:, left:][: len(picture), :640]).all()


def test_memory_shows_through_a_palette_of_one_colour(boot):
    machine = boot("\n.stay JMP stay")
    poke(machine, [(0x7FFF, 0x80), *((0xFE21, entry << 4) for entry in range(16))])
    sheet = Debugger(machine).views["Memory"]
    assert sheet.picture[-1, -16:, 0].tolist() == [255] * 2 + [0] * 14
    assert sheet.at(639, len(sheet.picture) - 1).address == 0x7FFF


def test_a_view_that_is_not_there_is_refused(boot, boot_gb):
    views = Debugger(boot_gb("jr @")).views
    with pytest.raises(UsageError, match=r"^this machine has no view called 'tile'.*Tiles"):
        views["tile"]
    assert "tile" not in views
    with pytest.raises(UsageError, match="outside the picture"):
        views["Tiles"].at(128, 0)
    with pytest.raises(UsageError, match="no screen"):
        Debugger(kit.Machine("6502")).pixel(0, 0)
