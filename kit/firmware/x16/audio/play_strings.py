"""The strings of FMPLAY, PSGPLAY and their chords, which `basic.asm` plays a token at a time."""

import re
from contextlib import suppress

from beamkit_emu.chips.vera.psg import VOICES
from beamkit_emu.chips.ym2151.state import CHANNELS
from kit.firmware.x16.audio import notes
from kit.firmware.x16.workspace import Workspace

TOKEN = re.compile(rb"([A-G])([-+#]?)(\d*)(\.*)|([IKLOPRSTV<>])()(\d*)(\.*)")
SEMITONES = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))
ACCIDENTALS = {"": 0, "+": 1, "#": 1, "-": -1}
WHOLE_NOTE, LOUDEST, HIGHEST = 240, 63, 7
DEFAULTS = {"tempo": 120, "note_length": 60, "octave": 4, "spacing": 1, "string_voice": 0}


def reset(workspace: Workspace) -> None:
    for name, value in DEFAULTS.items():
        workspace[name] = value
    workspace["part_frame"] = 0


class Player:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.cpu = workspace.cpu

    def start(self, is_fm: bool, is_chord: bool) -> None:
        workspace = self.workspace
        workspace["string_length"], workspace["string_position"] = self.cpu.a, 0
        workspace.set_number("string_address", self.cpu.y << 8 | self.cpu.x)
        workspace["is_fm"], workspace["is_chord"], workspace["is_tied"] = is_fm, is_chord, False
        self._point("silencer", "silence_channel" if is_fm else "silence_voice")

    def next_token(self) -> None:
        workspace = self.workspace
        start, length = workspace.number("string_address"), workspace["string_length"]
        text = bytes(workspace.model.memory[start : start + length])
        token = TOKEN.search(text, workspace["string_position"])
        self._plan("do_nothing")
        self._point("release", "do_nothing")
        workspace["frames_held"] = workspace["frames_after"] = 0
        self.cpu.overflow = not token and not workspace["is_tied"]
        if token:
            workspace["string_position"] = token.end()
            self._play(*(each.decode() for each in token.groups() if each is not None))
        else:
            self._silence()

    def _play(self, letter: str, accidental: str, digits: str, dots: str) -> None:
        workspace, number = self.workspace, int(digits or 0) % 256
        if letter in SEMITONES:
            step = SEMITONES[letter] + ACCIDENTALS[accidental]
            self._sound(12 * (workspace["octave"] + 1) + step)
            self._hold(self._length(number, dots), workspace["spacing"])
        elif letter == "R":
            self._silence()
            self._hold(self._length(number, dots), 0)
        elif letter == "L":
            workspace["note_length"] = self._length(number, dots)
        elif letter in "<>":
            workspace["octave"] = min(max(workspace["octave"] + ord(letter) - ord("="), 0), HIGHEST)
        elif letter == "K":
            workspace["is_tied"] = False
        elif digits:
            self._set(letter, number)

    def _set(self, letter: str, number: int) -> None:
        workspace, is_fm = self.workspace, self.workspace["is_fm"]
        if letter in "OS":
            workspace["octave" if letter == "O" else "spacing"] = min(number, HIGHEST)
        elif letter == "T" and number:
            workspace["tempo"] = number
        elif letter == "V":
            attenuation = 0x7F if is_fm and not number else max(LOUDEST - number, 0)
            self._plan("ym_setatten" if is_fm else "psg_setatten", attenuation)
        elif letter == "P" and number:
            self._plan("ym_setpan" if is_fm else "psg_setpan", number)
        elif letter == "I":
            self._plan("load_preset" if is_fm else "bas_psgwav", number)

    def _length(self, divisor: int, dots: str) -> int:
        plain = WHOLE_NOTE // divisor if divisor else self.workspace["note_length"]
        return min(sum(plain >> dot for dot in range(len(dots) + 1)), 255)

    def _sound(self, note: int) -> None:
        workspace = self.workspace
        with suppress(ValueError):
            if workspace["is_fm"]:
                self._plan("ym_playnote", *notes.convert("midi", "fm", note, 0))
                self.cpu.carry = workspace["is_tied"]
            else:
                self._plan("psg_playfreq", *notes.convert("midi", "psg", note, 0))
        workspace["is_tied"] = not workspace["spacing"] and not workspace["is_chord"]

    def _silence(self) -> None:
        self.workspace.set_number("action", self.workspace.number("silencer"))
        self.workspace["is_tied"] = False

    def _hold(self, length: int, spacing: int) -> None:
        """Hold a note, with `spacing` eighths of it silent. A chord moves on to a new voice."""
        workspace = self.workspace
        if workspace["is_chord"]:
            voices = CHANNELS if workspace["is_fm"] else VOICES
            workspace["string_voice"] = (workspace["string_voice"] + 1) % voices
            return
        frames = length * 60 // workspace["tempo"]
        workspace["frames_held"] = self._whole_frames(frames * (8 - spacing))
        workspace["frames_after"] = self._whole_frames(frames * spacing)
        if spacing:
            workspace.set_number("release", workspace.number("silencer"))

    def _whole_frames(self, eighths: int) -> int:
        """Round a time down to frames, and carry the rest to the next note in 256ths."""
        exact = eighths * 256 // 8 + self.workspace["part_frame"]
        frames, self.workspace["part_frame"] = divmod(exact, 256)
        return frames

    def _plan(self, routine: str, x: int = 0, y: int = 0) -> None:
        self._point("action", routine)
        self.cpu.a = self.workspace["voice_held"] = self.workspace["string_voice"]
        self.cpu.x, self.cpu.y = x, y

    def _point(self, vector: str, routine: str) -> None:
        self.workspace.set_number(vector, self.workspace.labels[routine])
