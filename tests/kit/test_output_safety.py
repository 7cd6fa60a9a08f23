"""What the kit may not write over, however the name leads there."""

from pathlib import Path

import pytest

import kit
from kit import cli

CODE = "ORG &1900 : .start JMP start\n"


def obey(line):
    cli.command.main(line.split(), standalone_mode=False)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to, None])
@pytest.mark.parametrize(
    "line",
    [
        "build -o a.bin",
        "build --listing a.txt",
        "build --symbols a.lbl",
        "run --frames 1 --screenshot a.png",
        "run --frames 1 --timeline a.png",
        "run --frames 1 --html a.html",
        "run --frames 1 --save-disc a.ssd",
    ],
)
def test_no_output_replaces_an_input(save, line, link):
    output = Path(line.split()[-1])
    data = save("data" if link else output, b"precious")
    if link:
        link(output, data)
    save("main.asm", f'{CODE} INCBIN "{data}"')
    with pytest.raises(kit.UsageError, match="is an input to the build"):
        obey(f"{line} main.asm")
    assert data.read_bytes() == b"precious"
    assert {path.name for path in Path().iterdir()} == {"main.asm", data.name, output.name}


@pytest.mark.parametrize("name", ["../out", "link/out", "dangling", "a/../../out", "{}/out"])
def test_a_save_stays_in_the_project(save, tmp_path, name):
    save("game/kit.toml", 'sources = ["main.asm"]')
    save("game/main.asm", f'{CODE} SAVE "{name.format(tmp_path)}", start, P%')
    Path("game/link").symlink_to(tmp_path)
    Path("game/dangling").symlink_to(tmp_path / "out")
    with pytest.raises(kit.AssemblyError, match="outside the project's folder"):
        obey("build game")
    assert [path.name for path in Path().iterdir()] == ["game"]


def test_a_running_program_saves_only_to_its_emulated_disc(boot):
    machine = boot("""
        .start LDX #LO(line) : LDY #HI(line) : JSR OSCLI : .done JMP done
        .line EQUS "SAVE /out 2000+1", 13
    """)
    machine.run(until="done")
    assert b"/out" in machine.firmware.disc_image(machine.model).data
    assert [path.name for path in Path().iterdir()] == ["main.asm"]


def test_a_loop_of_links_is_replaced_like_a_missing_file(save):
    Path("a.bin").symlink_to("a.bin")
    obey(f"build {save('main.asm', CODE)} -o a.bin")
    assert Path("a.bin").read_bytes() == b"\x4c\0\x19"
