import re

import pytest

from tests import watching

ADDRESS = r"http://127\.0\.0\.1:(\d+)/(\S+)/\n"

# The screen is one shade, which the A button turns to black.
PROGRAM = """\
DEF SHADE EQU 1
SECTION "VBlank", ROM0[$40]
    jp VBlank
SECTION "Header", ROM0[$100]
    jp Start
    ds $150 - @, 0
Start:
    ld a, $10 ; <script>window.hacked = 1</script><img src=x onerror="window.hacked = 1">
    ldh [$FF00], a
    ld a, 1
    ldh [$FFFF], a
    ei
Idle:
    halt
    jr Idle
VBlank:
    ldh a, [$FF00]
    rra
    ld a, SHADE
    jr c, Paint
    ld a, 3
Paint:
    ldh [$FF47], a
    reti
"""


class Watch(watching.Watch):
    def __init__(self, source, options):
        super().__init__("--frames", "5", "--json", *options)
        found = watching.wait_until(lambda: re.search(ADDRESS, self.said))
        self.address, self.port, self.token = found[0].strip(), int(found[1]), found[2]
        self.source = source
        self.report()

    def save(self, old="", new=""):
        """The first program, with one edit."""
        self.source.write_text(PROGRAM.replace(old, new))


@pytest.fixture
def project(save):
    save("kit.toml", 'machine = "gb"\nsources = ["main.asm"]')
    return save("main.asm", PROGRAM)


@pytest.fixture
def start_in(save):
    """In any project."""
    started = []
    yield lambda *options, source=None: started.append(Watch(source, options)) or started[-1]
    for watch in started:
        watch.stop()


@pytest.fixture
def start(project, start_in):
    return lambda *options: start_in(*options, source=project)


@pytest.fixture
def watch(start):
    return start("--no-browser", "--no-tests", "--no-slack")
