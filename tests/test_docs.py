"""The examples and commands in the README, the manual and the samples' READMEs work as written."""

import re
import shlex
from pathlib import Path

import pytest

import kit.machine.machine  # noqa: F401  pytester unloads what an example imports, and numpy loads once
from beamkit_asm import dialects
from beamkit_asm.files import Files
from kit import cli
from kit.project import kit_toml, samples, starters
from tests.manual import ROOT, WALKTHROUGHS, blocks_of, not_printed
from tests.watching import Watch, wait_until

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    *sorted(ROOT.glob("samples/*/README.md")),
]
# .ci/run runs the README's lines that install. The benchmarks take too long to run here.
RUN_ELSEWHERE = "python3 -m venv", "source .venv", "pip install", "python -m benchmarks"

# What each page takes the reader to have.
CA65 = {
    "main.s": ".import tune\nstart: jmp tune",
    "sound.s": ".export tune\ntune: rts",
    **dict.fromkeys(["rom.s", "msbasic.s"], "rts"),
    **dict.fromkeys(
        ["rom.cfg", "osi.cfg"],
        "MEMORY { M: start = $A000, size = 9; } SEGMENTS { CODE: load = M; }",
    ),
}
MADS = {"game.asm": " org $2000\nstart rts"}
RGBDS = {
    "main.asm": 'SECTION "Header", ROM0[$100]\njp Tune\nds $150 - @, 0',
    "sound.asm": 'SECTION "Sound", ROM0\nTune:: jr Tune',
}
BEEBASM = {"main.asm": 'ORG &2000\n.start JMP start\nSAVE "GAME", start, P%'}
ROMS = {"os12.rom": "os.rom", "basic2.rom": "BASIC.ROM", "dfs.rom": "b/DFS-1.2.rom"}


def name_of(page):
    return page.parent.name if page.parent.parent.name == "samples" else page.stem


def blocks(language):
    return [
        pytest.param(page, block, id=f"{name_of(page)}-{number}")
        for page in PAGES
        if page not in WALKTHROUGHS
        for number, block in enumerate(b for b in blocks_of(page) if b.language == language)
    ]


@pytest.mark.parametrize(("page", "example"), blocks("python"))
def test_a_python_example_runs(request, save, page, example):
    if "def test_" not in example.text:
        exec(example.text, {})
        return
    pytester = request.getfixturevalue("pytester")  # it unloads modules, which numba cannot stand
    if page.stem == "tube":
        starters.write("bbc-tube", pytester.path)
    else:
        samples.copy("elite-split", pytester.path)
    pytester.runpytest_subprocess(pytester.makepyfile(example.text)).assert_outcomes(passed=1)


@pytest.mark.parametrize(("page", "example"), blocks("toml"))
def test_a_kit_toml_is_valid(save, page, example):
    assert kit_toml.read(save("kit.toml", example.text).parent, Files())["sources"]


@pytest.fixture
def shell(command, save, monkeypatch, request):
    """Runs a line of a page's, and gives what it printed."""

    def provide_files(words):
        machines = {"x16": CA65, "6502": CA65, "atari": MADS, "gb": RGBDS}
        files = next((machines[word] for word in words if word in machines), BEEBASM)
        for name in files.keys() & words:
            save(name, files[name])
        if "bars.bas" in words:
            save("bars.bas", blocks("basic")[0].values[1].text)
        for name in ROMS.keys() & words:
            folder = request.getfixturevalue("program")("jsbeeb/public/roms")
            save(name, (folder / ROMS[name]).read_bytes())
        if words[:3] == ["kit", "run", "game.ssd"]:
            command("build", "elite-split", "-o", "game.ssd")

    def shell(line):
        words = shlex.split(line, comments=True)
        if words[0] == "cd":
            return monkeypatch.chdir(words[1])
        if words[0] == "pytest":
            assert Path("kit.toml").exists()  # a sample's tests are part of this suite
            return None
        assert words[0] == "kit"
        if words[1] == "watch":
            return first_result_of_watching(words[2:])
        if not Path("kit.toml").exists():
            provide_files(words)
        result = command(*words[1:])
        assert result.returncode == 0 or " passed: " in result.stdout, result.stderr
        return result.stdout

    return shell


def first_result_of_watching(arguments):
    watch = Watch(*arguments, "--no-browser", "--no-tests")
    wait_until(lambda: "Watching" in watch.said or watch.process.poll())
    watch.stop()
    assert "built and run" in "".join(watch.lines.queue)


@pytest.mark.parametrize(("page", "block"), blocks("sh"))
def test_commands_succeed(shell, page, block):
    if name_of(page) in samples.folders():
        samples.copy(name_of(page), Path())
    lines = [line for line in block.text.splitlines() if not line.startswith(RUN_ELSEWHERE)]
    if not lines:
        pytest.skip("it installs, or measures speed")
    for line in lines:
        shell(line)


@pytest.mark.parametrize(("page", "block"), blocks("console"))
def test_the_output_that_is_shown_is_real(shell, page, block):
    if name_of(page) in samples.folders():
        samples.copy(name_of(page), Path())
    for line, shown in block.commands():
        assert not_printed(shown, (shell(line) or "").splitlines()) is None, line


def test_the_builds_beside_native_commands_succeed(shell):
    lines = re.findall(
        r"\| `(kit build .*)` \|", (ROOT / "docs/reference/dialects/dialects.md").read_text("utf-8")
    )
    assert len(lines) == len(dialects.DIALECTS)
    for line in lines:
        assert "Wrote" in shell(line)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_options_and_links_in_the_text_exist(page):
    text = page.read_text("utf-8")
    for name, rest in re.findall(r"`kit ([a-z][a-z-]*)([^`]*)`", text):
        known = {
            flag for option in cli.command.get_command(None, name).params for flag in option.opts
        }
        assert set(re.findall(r"(?<= )--?[A-Za-z][\w-]*", rest.partition(" -- ")[0])) <= known
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall("(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w-]", "", each.replace(" ", "-")) for each in headings]


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*/**/*.md")), ids=name_of)
def test_a_term_is_a_link_where_it_first_appears(page):
    """Terms such as `step` and `scene` have everyday senses too, so they are not checked."""
    title, _, text = page.read_text("utf-8").lower().partition("\n")
    code_and_headings = r"(?ms)^```.*?^```|^#[^\n]*|`[^`\n]*`|!\[.*?\]|\]\(.*?\)|^\|[^\n]*\n\| ---"
    text = re.sub(code_and_headings, lambda found: "]" * found[0].startswith("]"), text)
    for (
        term
    ) in "activation annotation blanking hazard jitter latency overlay slack verdict".split():
        if term not in title and page.stem != "glossary":
            first = re.search(rf"(\[[^]]*)?(?<![\w-]){term}s?(?![\w-])", text)
            assert not first or first[1], term
