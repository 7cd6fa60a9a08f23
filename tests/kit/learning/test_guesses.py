"""How `kit init` picks the build command, the program and the machine."""

from pathlib import Path

import pytest

import kit
from kit.learning import build_command
from kit.learning.learn import learn
from tests.kit.learning.projects import GAME, HEADER, LOADER, init


def test_of_several_programs_the_first_is_taken_and_the_others_are_named(save):
    save("game.asm", GAME.replace('INCBIN "art.bin"', "NOP"))
    line = "for n in 1 2; do beebasm -i game.asm -D LIVES=$n -do game$n.ssd -boot GAME; done"
    assert init(line)["defines"] == {"LIVES": 1}
    assert "also makes game2.ssd" in Path("kit.toml").read_text()
    assert init(line, output="game2.ssd")["defines"] == {"LIVES": 2}


def test_the_program_with_the_folders_name_is_taken_and_a_link_for_labels_is_none(save):
    save("main.asm", HEADER + "Start: nop")
    name = f"{Path.cwd().name}.gb"
    links = f"rgblink -o trial.gb m.o; rgblink -o {name} m.o; rgblink -n m.sym m.o"
    assert init(f"rgbasm -o m.o main.asm; {links}")["output"] == name
    assert "also makes trial.gb. " in Path("kit.toml").read_text()


def test_a_test_program_and_a_tool_are_not_the_program(save):
    save("game.asm", LOADER)
    save("host", b"\x7fELF")
    lines = [f"beebasm -i game.asm -do {name}.ssd" for name in ("test/a", "game")]
    assert (
        init(f"mkdir test; {'; '.join(lines)}; cat host game.ssd > a.exe")["output"] == "game.ssd"
    )


@pytest.mark.parametrize(
    ("source", "load", "machine", "remark"),
    [
        ("STA &FE44", "&1100", "bbc", 'set machine = "master"'),
        ("STA &FE08", "&2000", "bbc", 'set machine = "master"'),
        ("STA &FE07", "&2000", "electron", ""),
        ("CPU 1 : STZ &70", "&2000", "master", "since game.asm:1 has a 65C02 instruction"),
        ("STA &FE34", "&2000", "master", "since game.asm:1 writes ACCCON at &FE34"),
        ("LDA #0 : STA &FE34", "&2000", "bbc", 'set machine = "master"'),
        ("LDA #0 : LDX #1 : JSR &FFF4 : STA &FE34", "&2000", "bbc", "asks which model"),
        ("STA &FE44", "&0E00", "master", "weak guess: GAME loads at &0E00"),
        ('STA &FE44 : SAVE "PART", &2000, P%, 0, &0E00', "&2000", "bbc", "weak guess: PART loads"),
        ("LDA &FE34", "&2000", "bbc", "weak guess: no write"),
    ],
)
def test_the_machine_is_told_by_the_code(save, source, load, machine, remark):
    save("game.asm", f'ORG &2000 : {source} : SAVE "GAME", &2000, P%, {load}, {load}')
    plan = learn("beebasm -i game.asm -do game.ssd -boot GAME".split(), None, None).plan
    assert plan.settings["machine"] == machine
    assert [remark in each for each in plan.remarks] == [True] * bool(remark)


def test_the_only_script_that_assembles_is_the_build(save):
    save("deb.bat", "c:\\b\\mads.exe -l %1.asm")
    save("go.bat", "rem mads first\necho Run mads\nAltirra.exe b.obx")
    with pytest.raises(kit.KitError, match=r": `kit init -- deb.bat ARGUMENT`$"):
        build_command.usual()
    save("mak.bat", "@MADS.exe b.asm")
    assert build_command.usual() == ["mak.bat"]
    save("compile", "#!/bin/sh\nAS=tools/mads\n$AS b.asm")
    with pytest.raises(kit.KitError, match=r"-- bash compile` or `kit init -- mak.bat`"):
        build_command.usual()


def test_builds_in_subfolders_are_suggested(save):
    save("src/Makefile", "")
    save("tools/go.sh", "mads ../b.asm")
    with pytest.raises(kit.KitError, match=r"-- make -C src` or .* 'cd tools && bash go.sh'`$"):
        build_command.usual()
