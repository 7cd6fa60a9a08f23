"""`kit init` turns a Makefile or a script into stages and steps."""

import sys
from pathlib import Path

import pytest

import kit
from kit.learning import shell_text
from kit.learning.learn import learn
from tests.kit.learning.projects import (
    CONFIGURATION,
    GAME,
    HEADER,
    LOADER,
    comments,
    files,
    init,
    makefile,
)


def test_one_command_needs_no_shell(save, tools):
    (tools / "bash").unlink()
    save("game.asm", b" org $2000\n lda #LIVES")
    settings = init("mads", "game.asm", "-d:LIVES=3", "-i:lib", "-o:game.xex", "-l")
    assert settings == {
        "machine": "atari",
        "sources": ["game.asm"],
        "defines": {"LIVES": 3},
        "include": ["lib"],
        "output": "game.xex",
        "mads": "",
    }
    assert 'mads = "" # no flags, and the output is' in comments()
    assert Path("game.xex").read_bytes() == bytes.fromhex("ffff 0020 0120 a903")
    assert files() == {"game.asm", "game.xex", "kit.toml"}


def test_files_get_the_case_that_they_have_on_the_disk(save):
    save("Main.s", '.incbin "ART.BIN"')
    save("Rom.cfg", CONFIGURATION)
    save("tile.txt", "x")
    script = "cp tile.txt Art.bin\nca65 MAIN.S -o a.o\nld65 -C ROM.CFG a.o -o rom.bin"
    settings = init("bash", str(save("build.sh", script)))
    if not Path("MAIN.S").exists():  # Some disks ignore case themselves.
        assert (settings["sources"], settings["link-config"]) == (["Main.s"], "Rom.cfg")
    assert settings["step"][0]["outputs"] == ["Art.bin"]
    assert Path("rom.bin").read_bytes() == b"x"


def test_objects_are_linked_in_the_makefiles_order_and_are_not_left(save):
    save("a.s", ".byte 1, OWN")
    save("b.s", ".byte 2, OWN")
    save("rom.cfg", CONFIGURATION)
    makefile(
        save,
        """
        rom.rom: obj/a.o obj/b.o
            tools/ld65.exe -C rom.cfg obj/b.o obj/a.o -m rom.map -o $@
        obj/b.o: FLAGS = -D OWN=$$20
        obj/a.o: FLAGS = -D OWN
        obj/%.o: %.s
            mkdir -p obj
            ca65 -g --cpu 65c02 $(subst $$,0x,$(FLAGS)) $< -o $@
        """,
    )
    before = files()
    settings = init()
    assert settings["sources"] == [
        {"file": "b.s", "defines": {"OWN": 32}},
        {"file": "a.s", "defines": {"OWN": 0}},
    ]
    assert settings["ca65"] == "--cpu 65c02"
    assert Path("rom.rom").read_bytes() == bytes([2, 32, 1, 0])
    assert files() - before == {"kit.toml", "rom.rom"}


def test_cl65_and_a_library(save):
    save("main.s", ".import used\n.byte <used")
    save("used.s", ".export used\nused: .byte 7")
    save("unused.s", ".export unused\nunused: .byte 9")
    save("rom.cfg", CONFIGURATION)
    line = """cl65 -t none -c unused.s used.s && ar65 a own.lib unused.o used.o &&
        cl65 -t none -C rom.cfg -o rom.bin main.s own.lib"""
    init(line)
    assert Path("rom.bin").read_bytes() == bytes([1, 7])


@pytest.mark.parametrize("is_built", [False, True])
def test_assets_of_one_kind_share_a_step_that_takes_in_new_ones(save, is_built):
    for name in "abc":
        save(f"art/{name}.txt", name)
    save("main.asm", HEADER + "Start:\n" + "".join(f'INCBIN "made/{n}.bin"\n' for n in "abc"))
    for name in "abc" * is_built:
        save(f"made/{name}.bin", name.upper())
    makefile(
        save,
        """
        game.gb: main.o
            rgblink -p 0xFF -n game.sym -o $@ $<
            rgbfix -v -t GAME $@
        main.o: main.asm made/a.bin made/b.bin made/c.bin
            rgbasm -Wall -o $@ $<
        made/%.bin: art/%.txt | made
            tr a-z A-Z < $< > $@
        made:
            mkdir made
        """,
    )
    settings = init()
    assert (settings["machine"], settings["rgbfix"]) == ("gb", "-v -t GAME")
    assert settings["step"] == [
        {
            "each": ["art/*.txt"],
            "run": "tr a-z A-Z < {file} > made/{name}.bin",
            "outputs": ["made/{name}.bin"],
        }
    ]
    save("art/b.txt", "x")
    assert kit.assemble(".").binary[0x150:0x153] == b"AXC"


def test_rgbasm_tells_make_which_assets_are_missing(save):
    save("src/art.txt", "a")
    save("main.asm", HEADER + 'Start: INCBIN "art.bin"')
    makefile(
        save,
        """
        game.gb: main.o
            rgblink -o $@ $<
        main.o main.mk: main.asm
            rgbasm -M main.mk -MG -MP -MQ main.o -MQ main.mk -o main.o $<
        %.bin: %.txt
            cp $< $@
        -include main.mk
        VPATH = src
        %: ; @false
        """,
    )
    for _ in "before art.bin is made", "and after":
        assert [step["run"] for step in init()["step"]] == ["cp src/art.txt art.bin"]


def test_a_script_with_stages_pipes_and_variables(save):
    name = "my $(touch hit) art.txt"
    save(name, "a")
    save("src/game.asm", GAME.replace("art.bin", "../art.bin"))
    save("disc.asm", 'PUTFILE "SIGNED", "GAME", &2000')
    save("sign.py", "open('SIGNED', 'wb').write(open('src/GAME', 'rb').read() + b'!')")
    script = """
        #!/bin/sh
        set -eu
        ASM=./bin/beebasm
        for file in *art.txt; do
            cat "$file" |
                tr a-z A-Z > art.bin
        done
        (cd src && beebasm -i game.asm -D LIVES=$1 -v > log.txt)
        echo "Signing $(cat art.bin)"
        python3 sign.py
        $ASM -i disc.asm -do game.ssd -boot GAME
        b-em game.ssd
    """
    save("build.sh", script).chmod(0o755)
    settings = init("./build.sh", "3")
    assert settings["step"] == [
        {
            "run": 'cat "my \\$(touch hit) art.txt" | tr a-z A-Z > art.bin',
            "inputs": [name],
            "outputs": ["art.bin"],
        },
        {"folder": "src", "sources": ["src/game.asm"], "defines": {"LIVES": 3}},
        {"run": "python3 sign.py", "inputs": ["sign.py", "src/GAME"], "outputs": ["SIGNED"]},
    ]
    save(name, "b")
    machine = kit.boot(".")
    assert bytes(machine.memory[0x2000:0x2005]) == b"\xa9\x03\x60B!"
    assert (
        str(machine.program.piece_at(machine.program.location_of("start")).origin)
        == "src/game.asm:1"
    )
    assert not Path("hit").exists()


@pytest.mark.parametrize(
    "lines",
    [
        'T=$(mktemp); cp a.txt "$T"; echo between; cp "$T" art.bin',
        "cp a.txt temporary; mv temporary art.bin",
        'join() { cat "$1" > "$2"; }; join a.txt art.bin',
        "export A=a.txt; python3 -c \"import os, shutil; shutil.copy(os.getenv('A'), 'art.bin')\"",
        pytest.param(
            "{ printf ''; cat a.txt; } > art.bin",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="it takes /proc"),
        ),
    ],
)
def test_a_scripts_commands_can_be_run_alone(save, lines):
    save("game.asm", GAME)
    save("a.txt", "a")
    save("make.sh", f"{lines}\nbeebasm -i game.asm -D LIVES=1 -do game.ssd -boot GAME")
    assert init()["step"][0]["inputs"] == ["a.txt"]
    save("a.txt", "b")
    assert kit.assemble(".").binary.endswith(b"b")


@pytest.mark.parametrize(
    "rule", ["art.bin:\n\techo default > $@", "art.bin: game.asm\n\tmissing > $@"]
)
def test_a_file_that_is_up_to_date_is_never_lost(save, rule):
    save("game.asm", GAME)
    save("art.bin", "edited")
    save(
        "Makefile", f"game.ssd: art.bin\n\tbeebasm -i game.asm -D LIVES=1 -do $@ -boot GAME\n{rule}"
    )
    assert "step" not in init()
    assert "The rule for art.bin is left out" in Path("kit.toml").read_text()
    assert Path("art.bin").read_text() == "edited"


def test_a_command_may_change_the_image_last(save):
    save("main.asm", HEADER + "Start: nop")
    line = """rgbasm -o m.o main.asm; rgblink -o game.gb m.o
        printf x >> game.gb; rgbfix -v -p 0 game.gb"""
    settings = init(line)
    assert "sources" not in settings
    rom = Path("game.gb").read_bytes()
    assert (len(rom), rom[0x4000], rom[0x104:0x106]) == (0x8000, ord("x"), b"\xce\xed")
    assert kit.boot(".").program.address_of("Start") == 0x150


def test_another_assembler_gets_a_step_and_its_labels(save, tools):
    save("game.src", b"\x01\x08\x60")
    (tools / "other").write_text("#!/bin/sh\ncp game.src game.prg; echo 'al 000801 .go' > game.lbl")
    (tools / "other").chmod(0o755)
    save("Makefile", "game.prg: game.src\n\tother")
    settings = init()
    assert (settings["machine"], settings["labels"]) == ("x16", "game.lbl")
    assert settings["step"][0]["inputs"] == ["Makefile", "game.src"]
    assert kit.assemble(".").address_of("go") == 0x801


def test_a_rule_is_not_forced_on_a_file_that_another_rule_has_made(save):
    save("game.asm", GAME)
    save("art.txt", "a")
    makefile(
        save,
        """
        game.ssd: art.map art.bin
            beebasm -i game.asm -D LIVES=1 -do $@ -boot GAME
        art.map: art.txt
            tr a-z A-Z < $< | tee art.bin > $@
        %.bin: %.txt
            cp $< $@
        """,
    )
    assert len(init()["step"]) == 1
    assert kit.assemble(".").binary.endswith(b"A")


def test_empty_flags_are_explained(save):
    save("main.asm", HEADER + "Start: nop")
    init("rgbasm -o m.o main.asm; rgblink -o game.gb m.o")
    assert 'rgbfix = "" # leaves the header' in comments()


def test_a_catch_all_is_no_rule_and_like_remarks_are_folded(save):
    names = [f"{n}.bin" for n in range(3)]
    for name in ["art.txt", *names]:
        save(name, "")
    rules = f"game.ssd: game.asm {' '.join(names)}\n\tbeebasm -i $< -do $@ -boot LOADER\n"
    save("game.asm", LOADER + "".join(f'\nINCBIN "{name}"' for name in names))
    save("Makefile", rules + "%.bin: art.txt\n\tfalse\n%:\n\t@false")
    plan = learn([], None, "bbc").plan
    assert plan.remarks == [
        "Each rule for 0.bin, 1.bin, 2.bin is left out, since it fails on this computer."
    ]
    assert (len(plan.steps), plan.size) == (3, "1 stage and 0 commands")


def test_an_emulator_is_not_started_however_it_is_called(save, tmp_path):
    for name in "My Tools/x16emu", "BeebEm.exe":
        save(name, f"#!/bin/sh\necho > '{tmp_path}/started'").chmod(0o755)
    save("game.asm", GAME)
    save("art.txt", "a")
    script = """
        set -e
        EMULATOR="$PWD/My Tools/x16emu"
        "$EMULATOR" -run
        wine ./BeebEm.exe
        /nowhere/B-EM game.ssd
        (bash -c 'cp art.txt art.bin && ./BeebEm.exe')
        beebasm -i game.asm -D LIVES=1 -do game.ssd -boot GAME
        exec ./BeebEm.exe
    """
    save("make.sh", script)
    outcome = learn([], None, None)
    assert (outcome.fault, outcome.doubt, len(outcome.plan.steps)) == ("", "", 1)
    assert not (tmp_path / "started").exists()


def test_old_rgbds_source_gets_the_line_that_settles_its_bytes(save):
    save("main.asm", "PORT EQU $FF80\n" + HEADER + "Start: halt\nld [PORT], a")
    init("rgbasm -E -o m.o main.asm; rgblink -o game.gb m.o")
    assert 'put rgbasm = "-E -l -H" in kit.toml' in comments()
    save("kit.toml", Path("kit.toml").read_text().replace('rgbasm = "-E"', 'rgbasm = "-E -l -H"'))
    program = kit.assemble(".")
    assert (program.binary[0x150:0x154], list(program.warnings)) == (b"\x76\x00\xe0\x80", [])


DRIVER = """
    import shutil, subprocess
    shutil.copy("art.txt", "art.bin")
    subprocess.run("beebasm -i game.asm -D LIVES=1 -do game.ssd -boot GAME".split(), check=True)
"""


def test_a_program_that_makes_assets_and_assembles_is_a_step_before_the_source(save):
    save("game.asm", GAME)
    save("art.txt", "a")
    save("build.py", DRIVER)
    settings = init("python3", "build.py")
    assert settings["sources"] == ["game.asm"]
    assert [step["run"] for step in settings["step"]] == ["kit stand-in -- python3 build.py"]
    save("art.txt", "b")
    assert kit.assemble(".").binary == b"\xa9\x01\x60b"


def test_a_build_that_cannot_be_taken_apart_is_one_step(save, command):
    save("game.asm", GAME)
    save("art.txt", "a")
    save("build.py", DRIVER + '    open("game.ssd", "ab").write(b"!")')
    assert "sources" not in init("python3", "build.py")
    assert "both runs an assembler and writes" in " ".join(Path("kit.toml").read_text().split())
    save("game.asm", GAME.replace("RTS", "NOP"))
    assert command("build").returncode == 0
    assert b"\xa9\x01\xeaa" in Path("game.ssd").read_bytes()
    assert Path("game.ssd").read_bytes().endswith(b"!")
    save("game.asm", GAME.replace("RTS", "LDA nowhere"))
    assert "game.asm:1" in command("build").stderr


@pytest.mark.parametrize(
    ("script", "stood_in_for"),
    [("exit 1", ["mads"]), ("echo Usage: mads", ["mads"]), ("cp right game.obx", [])],
)
def test_an_installed_assembler_is_the_judge_unless_it_fails(save, tools, script, stood_in_for):
    save("game.asm", b" org $2000\n rts")
    save("right", bytes.fromhex("ffff 0020 0020 60"))
    (tools / "mads").write_text(f"#!/bin/sh\n{script}")
    (tools / "mads").chmod(0o755)
    outcome = learn(["mads", "game.asm", "-x"], None, None)
    assert (outcome.stood_in_for, outcome.fault, outcome.plan.steps) == (stood_in_for, "", [])
    assert ("The installed mads failed" in comments()) == bool(stood_in_for)


def test_where_the_kit_differs_the_installed_assembler_builds(save, tools):
    save("game.asm", b" org $2000\n rts")
    save("other", bytes.fromhex("ffff 0020 0020 ea"))
    (tools / "mads").write_text("#!/bin/sh\ncp other game.obx")
    (tools / "mads").chmod(0o755)
    assert [step["run"] for step in init("mads", "game.asm")["step"]] == ["mads game.asm"]
    assert "differs: 1 byte, from offset 6" in Path("kit.toml").read_text()


@pytest.mark.parametrize("value", ["a b", "$(x)", "`x`", 'a"b', "a;b", "it's", "\\"])
def test_a_value_stays_text(value):
    text = shell_text.with_values("""tool "$A" '$A' $A""", {"$A": value})
    words = shell_text.words_of(text.replace("\\$", "$").replace("\\`", "`"))
    assert words[2] == "$A"
    assert " ".join(words[3:]) == words[1] == value
