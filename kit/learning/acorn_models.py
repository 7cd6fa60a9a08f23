"""Tells from its code whether a program is for a Model B, a Master or an Electron."""

from collections.abc import Sequence
from itertools import pairwise

from beamkit_asm.piece import Piece
from beamkit_asm.program import SavedFile

VIAS_AND_VIDEO_ULA = range(0xFE20, 0xFE70)
_CRTC = 0xFE00, 0xFE01
_ELECTRON_ULA = range(0xFE02, 0xFE10)
_ACIA = 0xFE08, 0xFE09  # a BBC's serial chip, where an Electron has part of its palette
# On a Model B, these are only mirrors of ROMSEL and the video ULA.
_MASTER_REGISTERS = {
    0xFE34: "ACCCON",
    **dict.fromkeys([0xFE24, *range(0xFE28, 0xFE2C)], "the Master's disc controller"),
}
# A Model B's PAGE is &1900, but DFS can load a file as low as &1100. A Master's PAGE is &0E00.
_DFS_WORKSPACE = range(0x0E00, 0x1100)
_LOADS_OF_ZERO = b"\xa9\x00", b"\xa2\x00", b"\xa0\x00"
_JSR_OSBYTE = b"\x20\xf4\xff"
# The calls that give the system's version: A=0 and X=1, or A=&81, X=0 and Y=&FF.
_QUESTIONS = {b"\xa9\x00", b"\xa2\x01"}, {b"\xa9\x81", b"\xa2\x00", b"\xa0\xff"}
EITHER_MODEL = (
    "bbc",
    'Nothing tells a Model B from a Master here. For a Master, set machine = "master" in kit.toml.',
)


def guess(
    code: Sequence[Piece],
    stores: Sequence[Piece],
    cmos: Sequence[Piece],
    files: Sequence[SavedFile],
    boot: str,
    image_name: str,
) -> tuple[str, str]:
    """The machine, and a remark if the user should check it. `cmos` are 65C02 instructions."""
    electron = [each for each in stores if each.operand in _ELECTRON_ULA]
    bbc = [each for each in stores if each.operand in VIAS_AND_VIDEO_ULA or each.operand in _CRTC]
    if len(electron) > len(bbc) and any(each.operand not in _ACIA for each in electron):
        doubt = "the code writes both an Electron's registers and a BBC's"
        return weak("electron", doubt, "bbc") if bbc else ("electron", "")
    if cmos:
        return _master(f"{cmos[0].origin} has a 65C02 instruction")
    write = _write_to_master(code, stores)
    if write and not _asks_for_model(code):
        return _master(write)
    if "master" in image_name.lower():
        return weak("master", f"it rests only on the name {image_name}", "bbc")
    low = [file for file in files if file.load & 0xFFFF in _DFS_WORKSPACE]
    booted = [file for file in low if boot.upper() == f"*RUN {file.name.upper()}"]
    if write and not booted:
        return weak("bbc", f"{write}, but the code also asks which model it is on", "master")
    for file in booted or low:  # a loader may put any other file somewhere else, and then move it
        doubt = f"{file.name} loads at &{file.load & 0xFFFF:04X}, over a Model B's DFS workspace"
        return weak("master", doubt, "bbc") if booted else weak("bbc", doubt, "master")
    doubt = "no write to a hardware register was found"
    return EITHER_MODEL if bbc or electron else weak("bbc", doubt, "master", "electron")


def _write_to_master(code: Sequence[Piece], stores: Sequence[Piece]) -> str:
    """A Model B's program may write a zero, to turn shadow RAM off in case there is any."""
    zeroes = {id(each) for last, each in pairwise(code) if last.data in _LOADS_OF_ZERO}
    for store in stores:
        if (name := _MASTER_REGISTERS.get(store.operand)) and id(store) not in zeroes:
            return f"{store.origin} writes {name} at &{store.operand:04X}"
    return ""


def _asks_for_model(code: Sequence[Piece]) -> bool:
    calls = (at for at, piece in enumerate(code) if piece.data == _JSR_OSBYTE)
    before = ({piece.data for piece in code[max(at - 3, 0) : at]} for at in calls)
    return any(question <= loads for loads in before for question in _QUESTIONS)


def weak(machine: str, doubt: str, *others: str) -> tuple[str, str]:
    choices = " or ".join(f'"{name}"' for name in others)
    remedy = f"If it is wrong, set `machine` in kit.toml to {choices}."
    return machine, f"The machine '{machine}' is a weak guess: {doubt}. {remedy}"


def _master(evidence: str) -> tuple[str, str]:
    remedy = 'If the program also runs on a Model B, you can set machine = "bbc" in kit.toml.'
    return "master", f"The machine is 'master', since {evidence}. {remedy}"
