"""Which of the files that a build makes is the program, and what machine that is for."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from beamkit_asm import processors
from beamkit_asm.core.flags import flags_of
from beamkit_asm.errors import KitError
from beamkit_asm.formats import gb, prg, ssd, xex
from beamkit_asm.isa import mos6502
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program
from kit import platforms
from kit.learning import acorn_models
from kit.learning.actions import Action, Graph

_ATARI_SUFFIXES = ".com", ".exe"
_NEVER_PROGRAMS = frozenset(
    """.7z .asm .bps .cfg .d .dbg .gz .h .hea .html .inc .ips .json .lab .labels .lbl .log .lst .map
    .md .md5 .mk .mlb .nl .o .pdf .png .s .sha1 .sym .tar .tgz .txt .uef .vs .xz .zip""".split()
)
_SIDE_FOLDER = re.compile(r"(?i)(?:^|/)(?:test|tool|example)s?/")  # seldom has the main program
_TARGETS = {"cx16": "x16", "atari": "atari", "atarixl": "atari", "bbc": "bbc"}
_NES = b"NES\x1a"
# Registers that only one of the machines has.
_VERA = range(0x9F20, 0x9F40)
_VIC_II = range(0xD020, 0xD02F)


def is_possible_program(name: str) -> bool:
    path = PurePath(name.lower())
    return path.suffix not in _NEVER_PROGRAMS and not path.name.startswith(".")


def candidates(graph: Graph, folder: Path) -> list[str]:
    """The build's final products, the likeliest program first. If any are images, only those."""
    assembled: set[Action] = set()
    for action in graph.actions:
        if action.stage or graph.needs[action] & assembled:
            assembled.add(action)
    names = [
        name
        for action in graph.actions
        for name in sorted(action.outputs - action.by_products - set(action.labels))
        if (action in assembled or not assembled) and graph.makers[name] is action
        if is_possible_program(name) and (folder / name).is_file()
    ]
    names = [name for name in names if is_image(folder / name)] or names
    leading = {name: graph.leading_to([graph.makers[name]]) for name in names}
    taken_in = {name for each in leading.values() for step in each for name in graph.inputs[step]}
    last = [name for name in names if name not in taken_in] or names
    sizes = {name: len(set().union(*map(graph.inputs.__getitem__, leading[name]))) for name in last}
    if last and not is_image(folder / last[0]):
        last.sort(key=lambda name: -(folder / name).stat().st_size)
    last.sort(key=lambda name: PurePath(name).stem.lower() != folder.name.lower())
    last.sort(key=lambda name: 2 * sizes[name] < max(sizes.values()))
    return sorted(last, key=lambda name: bool(_SIDE_FOLDER.search(name)))


def is_image(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".prg":  # data files are often named so too
        return path.read_bytes()[:2] in (prg.BASIC_START.to_bytes(2, "little"), b"")
    if suffix in _ATARI_SUFFIXES:  # and so are tools for this computer
        return path.read_bytes()[:2] in (xex.SIGNATURE, b"")
    return platforms.by_image_suffix(suffix) is not None


def machine_for(
    image: Path, stages: Sequence[Action], program_of: Callable[[Action], Program]
) -> tuple[str, str]:
    """The machine's name, and a remark if the user should check it."""
    dialects = {stage.stage["dialect"] for stage in stages if stage.stage}
    implied = platforms.by_image_suffix(image.suffix)
    data = image.read_bytes() if image.is_file() else b""
    if "rgbds" in dialects or (implied and implied.name == "gb"):
        return "gbc" if gb.uses_color(data) else "gb", ""
    if data.startswith(xex.SIGNATURE) or (implied and implied.name == "atari"):
        return "atari", ""
    pieces = [piece for stage in stages for piece in program_of(stage).pieces if piece.opcode]
    stores = [each for each in pieces if _is_store(each.opcode) and len(each.data) == 3]
    used = {each.operand for each in stores}
    cmos = [piece for piece in pieces if _is_cmos(piece.opcode)]
    targets = filter(None, map(_target_of, reversed(stages)))
    target = "nes" if data.startswith(_NES) else next(targets, "")
    if target != "nes" and len(used.intersection(_VERA)) > 1:
        return "x16", ""
    if ("beebasm" in dialects and not target) or (implied and implied.name == "bbc"):
        if cmos and _has_parasite(map(program_of, stages), data):
            return "bbc-tube", ""
        files = [file for stage in stages for file in program_of(stage).files]
        boot = (stages[-1].stage or {}).get("boot", "") if stages else ""
        return acorn_models.guess(pieces, stores, cmos, files, boot, image.name)
    if target in _TARGETS:
        return acorn_models.EITHER_MODEL if target == "bbc" else (_TARGETS[target], "")
    if "mads" in dialects and not implied:
        return "atari", ""
    is_commodore = target or used.intersection(_VIC_II)
    if implied and (not stages or cmos or not is_commodore):
        doubt = f"it rests only on the extension of {image.name}"
        return acorn_models.weak(implied.name, doubt, "6502", "65c02")
    bare = "65c02" if cmos else "6502"
    what = f"'{target}', which is not emulated" if target else "no machine that the kit knows"
    remark = f"The program is for {what}, so the machine is a bare {bare}. --machine sets another."
    return bare, remark


def _is_store(opcode: object) -> bool:
    return isinstance(opcode, mos6502.Opcode) and opcode.mnemonic.upper().startswith("ST")


def _is_cmos(opcode: object) -> bool:
    if not isinstance(opcode, mos6502.Opcode):
        return False
    older = mos6502.NMOS.by_code.get(opcode.code)
    return older is None or (older.mnemonic, older.mode) != (opcode.mnemonic, opcode.mode)


def _target_of(action: Action) -> str:
    """What cc65's tools were told with -t."""
    stage = action.stage or {}
    tables = [stage, *(each for each in stage["sources"] if isinstance(each, dict))]
    names = [flags_of(tool, table).last("-t") for table in tables for tool in ("ld65", "ca65")]
    return next((name for name in names if name and name != "none"), "")


def _has_parasite(programs: Iterable[Program], disc: bytes) -> bool:
    """Whether the disc has code for the host, and 65C02 code that uses none of the host's chips."""
    own: dict[str, list[Piece]] = {name: [] for name in processors.PROCESSORS}
    with suppress(KitError):
        for program in programs:
            for run, owners in processors.owners_of(program, ssd.read(disc).files).items():
                for name in owners:
                    own[name] += [piece for piece in program.pieces_in(run) if piece.opcode]
    host, parasite = own.values()
    uses_chips = any(each.operand in acorn_models.VIAS_AND_VIDEO_ULA for each in parasite)
    return bool(host) and not uses_chips and any(_is_cmos(each.opcode) for each in parasite)
