"""Recognises a command that starts an emulator, which a build would otherwise wait for."""

import re
from pathlib import PurePath

from kit.learning import shell_text

NAMES = """altirra altirra64 atari800 b-em b2 beebem beebjit bgb bgb64 box16 elkulator emulicious
    fceux mesen mgba mgba-qt open sameboy x16emu x64 x64sc xdg-open""".split()
_LAUNCHER = re.compile(r"(?:.*/)?(?:wine(?:64)?|mono|nohup|java)|-jar")
_SUFFIX = re.compile(r"\.(?:exe|jar|appimage)$")


def is_started_by(command: str) -> bool:
    """By any path, in any letter case, and through a program such as wine."""
    words = (word for word in shell_text.from_program(command) if not _LAUNCHER.fullmatch(word))
    name = PurePath(next(words, "").replace("\\", "/")).name.lower()
    return _SUFFIX.sub("", name) in NAMES
