"""Draws the tutorial's pictures and the README's animation, from what the kit shows and prints.

Run `python -m docs.pictures.draw` from the checkout. It needs the font DejaVu Sans Mono.
"""

import subprocess
import sys
import textwrap
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw, ImageFont

import kit
from tests.manual import TUTORIAL, blocks_of

HERE = Path(__file__).parent.absolute()
FONT = ImageFont.truetype("DejaVuSansMono.ttf", 14)
GROUND, PANEL, TEXT, DIM = "#17181c", "#24262d", "#e6e6e6", "#9096a2"
GOOD, BAD, EDITED = "#6fdc8c", "#ff8a80", "#4a4420"
CLOSE_UP = 304, 200, 464, 320  # of the screen, where the tear is
LINE_HEIGHT, COLUMNS = 20, 62
# The lines of the watcher's report that the animation has room for, by how they start.
REPORTED = "main.asm", "mid-line-write", "irq 4", "slack: irq", "tests:"


def close_up(screen, scale):
    part = Image.fromarray(screen).crop(CLOSE_UP)
    return part.resize((part.width * scale, part.height * scale), Image.Resampling.NEAREST)


def draw_bars(name):
    machine = kit.boot()
    machine.run(frames=50)
    whole = Image.fromarray(machine.screen)
    ImageDraw.Draw(whole).rectangle(CLOSE_UP, outline="black", width=3)
    picture = Image.new("RGB", (980, 360))
    picture.paste(whole.resize((480, 360), Image.Resampling.BOX))
    picture.paste(close_up(machine.screen, 3), (500, 0))
    picture.save(HERE / name, optimize=True)


def report_of(watcher):
    """What the watcher prints for one save, which ends with its tests and its proof."""
    lines = []
    while not all(any(each.startswith(end) for each in lines) for end in ("tests:", "proof:")):
        lines.append(watcher.stdout.readline().rstrip())
    lines = [each for each in lines if each.startswith(REPORTED) or "built and run" in each]
    return [each.split("; first")[0] for each in lines if "could come 0" not in each]


def colour_of(line):
    if "warning" in line or "failed" in line:
        return BAD
    return GOOD if "passed" in line or line.endswith("-> 0") else TEXT


def panels(edited, report):
    picture = Image.new("RGB", (930, 380), GROUND)
    draw = ImageDraw.Draw(picture)
    draw.rectangle((10, 10, 550, 165), PANEL)
    source = [each.split("\\")[0].rstrip() for each in Path("main.asm").read_text().splitlines()]
    handler = source[source.index(".irq") :]
    for row, line in enumerate([source[0], "...", *handler[:5]]):
        top = 18 + row * LINE_HEIGHT
        if edited and edited in line:
            draw.rectangle((10, top - 2, 550, top + LINE_HEIGHT - 3), EDITED)
        draw.text((20, top), line, TEXT, FONT)
    rows = [("$ kit watch", DIM)]
    rows += [(part, colour_of(each)) for each in report for part in textwrap.wrap(each, COLUMNS)]
    for row, (text, colour) in enumerate(rows):
        draw.text((20, 178 + row * LINE_HEIGHT), text, colour, FONT)
    return picture


def animation(background):
    machine = kit.boot()
    machine.run(frames=10)
    for _ in range(35):  # after which the bars are back where they began
        machine.run(frames=1)
        picture = background.copy()
        picture.paste(close_up(machine.screen, 3).crop((60, 0, 420, 360)), (560, 10))
        yield picture


def draw_loop(mend, spoil):
    line = [sys.executable, "-m", "kit", "watch", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(line, text=True, **pipes) as watcher:
        frames = list(animation(panels("", report_of(watcher))))
        for edit, edited in (mend, "DELAY"), (spoil, "pause"):
            edit.save()
            frames += animation(panels(edited, report_of(watcher)))
        watcher.kill()
    frames[0].save(HERE / "loop.gif", save_all=True, append_images=frames[1:], duration=120, loop=0)


def main():
    files = [each for each in blocks_of(TUTORIAL) if "." in each.title]
    settings, source, mend, tests, spoil, restore = files
    for each in settings, source, tests:
        each.save()
    draw_bars("tutorial-torn.png")
    machine = kit.boot()
    machine.run(frames=50).timeline().save(HERE / "tutorial-timeline.png")
    draw_loop(mend, spoil)
    restore.save()
    draw_bars("tutorial-mended.png")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        main()
