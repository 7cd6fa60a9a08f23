"""Public Game Boy test ROMs. KIT_SUITES holds a checkout of each repository, under its own name."""

import contextlib
import re
import zipfile

import numpy as np
import pytest
from PIL import Image

import kit
from tests.emu.game_boy_roms import BLARGGS_PASS, SHOOTOUT, blarggs_result, passes

OTHER_MODELS = re.compile(r"-(S|dmg0|mgb|sgb|sgb2)$")


def differing_pixels(machine, path):
    expected = np.array(Image.open(path).convert("L")).astype(int)
    return int((machine.screen[:, :, 0] // 85 != (expected + 42) // 85).sum())


@pytest.mark.parametrize(("folder", "count"), [("acceptance", 66), ("emulator-only", 26)])
def test_mooneye(program, folder, count):
    found = program(f"{SHOOTOUT}/mooneye/{folder}").rglob("*.gb")
    paths = [path for path in found if not OTHER_MODELS.search(path.stem)]
    assert len(paths) == count
    assert [path.stem for path in paths if not passes(path, 1200)] == []


@pytest.mark.parametrize(
    ("name", "frames"), [("cpu_instrs", 3300), ("instr_timing", 60), ("mem_timing", 120)]
)
def test_blargg(program, name, frames):
    trace = kit.boot(program(f"gb-test-roms/{name}/{name}.gb")).run(frames=frames)
    assert b"Passed" in bytes(write.value for write in trace.writes("SB"))


def test_blarggs_sound_registers(program):
    paths = program("gb-test-roms/dmg_sound/rom_singles").glob("*.gb")
    assert list(map(blarggs_result, paths)) == [BLARGGS_PASS] * 12


@pytest.mark.parametrize(
    ("rom", "picture"),
    [
        ("blargg/halt_bug.gb", f"{SHOOTOUT}/blargg/halt_bug.png"),
        ("acid/dmg-acid2.gb", "dmg-acid2/img/reference-dmg.png"),
    ],
)
def test_the_picture_is_exact(program, rom, picture):
    machine = kit.boot(program(f"{SHOOTOUT}/{rom}"))
    machine.run(frames=150)
    assert differing_pixels(machine, program(picture)) == 0


def test_gbmicrotest(program):
    verdicts = {}
    for path in program("gbmicrotest/bin").glob("*.gb"):
        machine = kit.boot(path)
        with contextlib.suppress(kit.RunError):  # one is an experiment that runs into VRAM
            machine.run(frames=30 if "is_if" in path.stem else 6)
        verdicts.setdefault(machine.memory[0xFF82], set()).add(path.stem)
    assert len(verdicts[0x01]) >= 479
    assert verdicts[0xFF] <= {"halt_op_dupe_delay", "line_153_lyc_b", "stat_write_glitch_l154_d"}


@pytest.mark.parametrize(("with_sign", "exact"), [(False, 14), (True, 22)])
def test_mealybug(program, tmp_path, with_sign, exact):
    """Eight draw with the sign after the logo, which only the console's boot ROM holds.

    The one picture that shows it plainly can supply it.
    """
    pictures = program("mealybug-tearoom-tests/expected/DMG-blob")
    with zipfile.ZipFile(program("mealybug-tearoom-tests/mealybug-tearoom-tests.zip")) as roms:
        roms.extractall(tmp_path)
    sign = np.array(Image.open(pictures / "m3_scx_low_3_bits.png").convert("L"))[:8, 152:] != 255
    differences = []
    for picture in pictures.glob("*.png"):
        machine = kit.boot(tmp_path / f"{picture.stem}.gb")
        if with_sign:
            machine.memory[0x8190:] = np.packbits(sign).astype("<u2").tobytes()
            machine.memory[0x9910] = 0x19
        machine.run(frames=12)
        differences.append(differing_pixels(machine, picture))
    assert len(differences) == 24
    assert differences.count(0) >= exact
