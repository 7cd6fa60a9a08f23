"""Public test ROMs for the Game Boy Color. KIT_SUITES holds a checkout of each repository."""

import re

import numpy as np
import pytest
from PIL import Image

import kit
from tests.emu.game_boy_roms import BLARGGS_PASS, SHOOTOUT, blarggs_result, passes

OTHER_MODELS = re.compile(r"-(S|GS|dmg.*|mgb|sgb2?|A|cgb0)$")


def differing_pixels(machine, path):
    return int((machine.screen != np.array(Image.open(path).convert("RGB"))).any(axis=2).sum())


@pytest.mark.parametrize(
    ("folder", "count"),
    [("mooneye/acceptance", 53), ("mooneye/misc", 5), ("samesuite/dma", 4), ("samesuite/ppu", 1)],
)
def test_those_that_give_a_verdict(program, folder, count):
    found = program(f"{SHOOTOUT}/{folder}").rglob("*.gb")
    paths = [path for path in found if not OTHER_MODELS.search(path.stem)]
    assert len(paths) == count
    assert [path.stem for path in paths if not passes(path, 900, machine="gbc")] == []


def test_samesuites_sound(program):
    """The other seven are for revisions that differ from a CGB-E."""
    found = program(f"{SHOOTOUT}/samesuite/apu").rglob("*.gb")
    paths = [path for path in found if "-" not in path.stem.removesuffix("-cgbDE")]
    assert len(paths) == 62
    assert [path.stem for path in paths if not passes(path, 900, machine="gbc")] == []


def test_age(program):
    found = program("age-test-roms/build").rglob("*.gb")
    verdicts = {
        path.stem: passes(path, 900, machine="gbc")
        for path in found
        if re.search("(cgb|ncm)BC", path.stem)
    }
    assert len(verdicts) == 28
    assert {name for name, has_passed in verdicts.items() if not has_passed} <= {
        "spsw-ch2-lc-delay-cgbBCE",
        "spsw-interrupts-cgbBC",
        "spsw-tima-cgbBC",
    }


def test_blarggs_sound_registers(program):
    paths = program(f"{SHOOTOUT}/blargg/cgb_sound").glob("*.gb")
    assert list(map(blarggs_result, paths)) == [BLARGGS_PASS] * 12


@pytest.mark.parametrize(
    ("rom", "picture"),
    [
        ("acid/cgb-acid2.gbc", "cgb-acid2/img/reference.png"),
        ("acid/cgb-acid-hell.gbc", f"{SHOOTOUT}/acid/cgb-acid-hell.png"),
        ("blargg/interrupt_time.gb", f"{SHOOTOUT}/blargg/interrupt_time.png"),
        *(
            (
                f"daid/speed_switch_timing_{name}.gbc",
                f"{SHOOTOUT}/daid/speed_switch_timing_{name}.png",
            )
            for name in ("div", "ly", "stat")
        ),
    ],
)
def test_the_picture_is_exact(program, rom, picture):
    machine = kit.boot(program(f"{SHOOTOUT}/{rom}"))
    machine.run(frames=100)
    assert differing_pixels(machine, program(picture)) == 0


def test_mealybug(program):
    """The sign after the logo is supplied, as for the original's pictures."""
    folder = program(f"{SHOOTOUT}/mealybug-tearoom-tests/ppu")
    plain = Image.open(folder / "m3_scx_low_3_bits_dmg_blob.png").convert("L")
    sign, differences = np.array(plain)[:8, 152:] != 255, []
    for picture in folder.glob("*_cgb_c.png"):
        machine = kit.boot(folder / picture.name.replace("_cgb_c.png", ".gb"), machine="gbc")
        machine.memory[0x8190:] = np.packbits(sign).astype("<u2").tobytes()
        machine.run(frames=12)
        differences.append(differing_pixels(machine, picture))
    assert len(differences) == 27
    assert differences.count(0) >= 26
