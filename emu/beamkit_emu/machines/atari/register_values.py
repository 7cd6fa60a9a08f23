"""What the chips' registers hold, for a debugger. Most are write-only, so a read cannot tell."""

from collections.abc import Sequence

from beamkit_emu.chips.antic.state import Antic
from beamkit_emu.chips.gtia.state import MISSILES, Gtia
from beamkit_emu.chips.pokey.state import Pokey

_COLOURS = "COLPM0 COLPM1 COLPM2 COLPM3 COLPF0 COLPF1 COLPF2 COLPF3 COLBK".split()


def _fields(chip: object, names: str) -> dict[str, int]:
    return {name: getattr(chip, name.lower()) for name in names.split()}


def _numbered(name: str, values: Sequence[int], first: int = 0) -> dict[str, int]:
    return {f"{name}{number}": value for number, value in enumerate(values, first)}


def antic(chip: Antic) -> dict[str, int]:
    counter = {"DLISTL": chip.display_list & 0xFF, "DLISTH": chip.display_list >> 8}
    return _fields(chip, "DMACTL CHACTL HSCROL VSCROL PMBASE CHBASE NMIEN") | counter


def gtia(chip: Gtia) -> dict[str, int]:
    players, missiles = chip.objects[:MISSILES], chip.objects[MISSILES:]
    return {
        **dict(zip(_COLOURS, chip.colours, strict=True)),
        **_numbered("HPOSP", [each.position for each in players]),
        **_numbered("HPOSM", [each.position for each in missiles]),
        **_numbered("SIZEP", [each.size for each in players]),
        "SIZEM": sum(each.size << 2 * index for index, each in enumerate(missiles)),
        **_numbered("GRAFP", [each.graphics for each in players]),
        "GRAFM": sum(each.graphics >> 6 << 2 * index for index, each in enumerate(missiles)),
        **_fields(chip, "PRIOR VDELAY GRACTL"),
    }


def pokey(chip: Pokey) -> dict[str, int]:
    return {
        **_numbered("AUDF", [each.audf for each in chip.timers], 1),
        **_numbered("AUDC", [each.audc for each in chip.timers], 1),
        **_fields(chip, "AUDCTL IRQEN SKCTL"),
        "SEROUT": chip.serial.serout,
    }
