"""The mouse's driver, and its pointer, which is sprite 0."""

from beamkit_emu.chips import x16_smc
from kit.firmware.x16 import sprites
from kit.firmware.x16.video import Video
from kit.firmware.x16.workspace import Workspace

HIDE, KEEP_SHAPE = 0, 0xFF
IS_ON = 0x80  # in `mouse_mode`
HALVED = 0x02, 0x01  # in `mouse_mode`: on a small screen, two counts move one pixel
SMALL_SCREEN = 40, 30
ARROW = bytes(
    0 if x > y or x + y > 14 else sprites.WHITE if x in (0, y) or x + y == 14 else sprites.BLACK
    for y in range(16)
    for x in range(16)
)


def configure(workspace: Workspace, shape: int, size: tuple[int, int]) -> None:
    """mouse_config. A screen size in characters centres the pointer, unless the width is 0."""
    video = Video(workspace.model)
    workspace.set_number("pointer_offset", 0, 4)
    if size[0]:
        axes = zip(size, SMALL_SCREEN, HALVED, strict=True)
        workspace["mouse_mode"] = sum(bit for count, small, bit in axes if count <= small)
        limits = [
            (8 * count << shift) - 1 for count, shift in zip(size, _shifts(workspace), strict=True)
        ]
        workspace.set_words("mouse_limits", limits)
        workspace.set_words("mouse_counts", [limit // 2 for limit in limits])
    workspace["mouse_mode"] = workspace["mouse_mode"] & ~IS_ON | IS_ON * (shape != HIDE)
    if shape == HIDE:
        sprites.hide(video, 0)
        return
    if shape != KEEP_SHAPE:
        sprites.upload(video, 0, ARROW)
    _move(workspace, workspace.words("mouse_counts", 2))


def fetch(workspace: Workspace) -> None:
    smc, is_on = workspace.model.state.peripherals.smc, workspace["mouse_mode"] & IS_ON
    workspace.set_number("packet", x16_smc.take_packet(smc) if is_on else 0, 4)
    workspace["has_packet"] = x16_smc.has_packet(smc)


def scan(workspace: Workspace) -> None:
    first, right, up = workspace.array("packet", 3).view("i1").tolist()
    if first and workspace["mouse_mode"] & IS_ON:
        workspace["mouse_buttons"] = first & x16_smc.BUTTONS
        x, y = workspace.words("mouse_counts", 2)
        _move(workspace, [x + right, y - up])


def place(workspace: Workspace, pixels: list[int]) -> None:
    if workspace["mouse_mode"] & IS_ON:
        _move(
            workspace, [at << shift for at, shift in zip(pixels, _shifts(workspace), strict=True)]
        )


def _shifts(workspace: Workspace) -> list[bool]:
    return [bool(workspace["mouse_mode"] & bit) for bit in HALVED]


def _move(workspace: Workspace, wanted: list[int]) -> None:
    limits, offsets = workspace.words("mouse_limits", 2), workspace.words("pointer_offset", 2)
    counts = [max(0, min(count, limit)) for count, limit in zip(wanted, limits, strict=True)]
    x, y = (count >> shift for count, shift in zip(counts, _shifts(workspace), strict=True))
    workspace.set_words("mouse_counts", counts)
    workspace.set_words("mouse", [x, y])
    video = Video(workspace.model)
    with video.borrowed():
        sprites.show(video, 0, x + offsets[0], y + offsets[1])
