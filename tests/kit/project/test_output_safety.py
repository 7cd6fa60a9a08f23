"""What the kit may not write over, however the name leads there."""

import subprocess
import sys
import textwrap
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


KEPT = {
    "lib.asm": "\x01\x02 full of graphics characters \x9b",
    "lib.a65": "RTS",
    "hardware.sym": "; Equates\nOSWRCH = &FFEE\n",
    "macros": "MACRO m : ENDMACRO",
    "notes.txt": "\\ Съешь же ещё этих мягких французских булок\nRTS",
    "wide.txt": "RTS\r\n".encode("utf-16"),
    "Makefile": "all:\n\tkit build\n",
    "test_game.py": "def test(): ...",
    "tests/__init__.py": "",
    "sub/kit.toml": 'sources = ["a.asm"]',
    ".gitignore": "",
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/index": b"DIRC\0\0\0\2\0\0\0\0",
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.mark.parametrize("name", KEPT)
def test_no_output_replaces_what_people_write(save, name):
    before = save(name, KEPT[name]).read_bytes()
    for link in "a.bin", "a.lst":
        Path(link).symlink_to(name)
    attempts = [(CODE, f"{option} {name}") for option in ("--listing", "--symbols")]
    attempts += [(CODE, "-o a.bin"), (CODE, "--listing a.lst")]
    for data in CODE, '.start EQUS "plain text", 10\n':
        attempts += [(f'{data} SAVE "{each}", start, P%', "") for each in (name, "a.bin")]
    for source, options in attempts:
        with pytest.raises(kit.KitError, match=r"will not be|may not write"):
            obey(f"build {save('main.asm', source)} {options}")
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("name", [".git/hooks/pre-commit", "a/.hidden/b", "link/new", ".envrc"])
def test_a_save_makes_nothing_hidden(save, name):
    Path(".git").mkdir()
    Path("link").symlink_to(".git")
    save("main.asm", f'{CODE} SAVE "{name}", start, P%')
    with pytest.raises(kit.AssemblyError, match=r"main\.asm:2.*dot folder"):
        obey("build main.asm")
    assert sorted(map(str, Path().rglob("*"))) == [".git", "link", "main.asm"]


@pytest.mark.parametrize("name", ["GAME", "!BOOT", "B.S"])
def test_a_build_replaces_its_own_outputs_whatever_they_hold(save, name):
    for data in b"`", b"*RUN GAME\r", b"\xa9\x01`", b"two\nlines\n", b"\0":
        values = ",".join(map(str, data))
        save("main.asm", f'EQUB {values} : .end{len(data)} SAVE "{name}", 0, P%')
        obey("build main.asm --listing listing.txt --symbols labels")
        assert Path(name).read_bytes() == data
        assert f"end{len(data)}" in Path("listing.txt").read_text()
        assert f"end{len(data)}" in Path("labels").read_text()


def test_another_tools_listing_is_replaced(save):
    save("a.lst", "     1 2000 A9 01  lda #1\n")
    obey(f"build {save('main.asm', CODE)} --listing a.lst")
    assert "JMP start" in Path("a.lst").read_text()


def test_two_pictures_cannot_have_one_name(save):
    save("main.asm", CODE)
    with pytest.raises(kit.UsageError, match="two outputs have the same name"):
        obey("run main.asm --frames 1 --screenshot a.png --timeline a.png")


def test_an_output_that_has_been_edited_is_kept(save):
    save("main.asm", 'EQUS "one" : SAVE "text", 0, P%')
    obey("build main.asm")
    save("text", "my own words")
    with pytest.raises(kit.AssemblyError, match="If it is an old output, delete it"):
        obey("build main.asm")


@pytest.mark.parametrize("mode", [0o600, 0o755])
def test_a_replaced_file_keeps_its_mode(save, mode):
    save("a.bin", b"old").chmod(mode)
    obey(f"build {save('main.asm', CODE)} -o a.bin")
    assert (Path("a.bin").stat().st_mode & 0o777, Path("a.bin").stat().st_size) == (mode, 3)


@pytest.mark.parametrize(("ending", "status"), [("SIGINT", 130), ("SIGTERM", -15)])
def test_a_signal_in_mid_write_leaves_only_the_old_file(save, ending, status):
    script = f"""
        import os, signal
        from pathlib import Path
        from kit.project import outputs

        def parts():
            yield b"new"
            signal.raise_signal(signal.{ending})

        signal.signal(signal.SIGINT, lambda number, frame: os._exit(130))
        outputs.write({{Path("a.gif"): parts()}})
    """
    save("a.gif", b"old")
    result = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], check=False)
    assert result.returncode == status
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"a.gif": b"old"}
