"""Where a label or a register's name leads in a running machine."""

from typing import Any

from beamkit_asm.diagnostics import suggestion
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.program import Program
from beamkit_emu.model import Model
from kit.errors import UsageError
from kit.source_map.code_map import CodeMap


def address_of(target: str | int, program: Program, model: Model[Any]) -> int:
    """Of a symbol, or else of a chip's register."""
    if isinstance(target, str) and target not in program.symbols:
        if target.upper() in model.registers:
            return model.registers[target.upper()]
        if not program.has_symbol(target):
            hint = suggestion(target, [*model.registers, *program.symbols])
            raise UsageError(f"no register or symbol is called '{target}'{hint}")
    return program.address_of(target)


def is_only_in(program: Program, other: Program, label: object) -> bool:
    """Whether one processor's part of a program has a label, and the other's has none so called."""
    return isinstance(label, str) and program.has_symbol(label) and not other.has_symbol(label)


def may_share_its_address(target: str | int, code: CodeMap, model: Model[Any]) -> bool:
    """Whether a write to the address of a target may be to some other bank or overlay."""
    if not isinstance(target, str) or not code.program.has_symbol(target):
        return False
    own = code.program.location_of(target)
    return own != Location(own.address) or len(model.banks_at(own.address)) > 1


def own_location(label: str | int, code: CodeMap, model: Model[Any]) -> Location:
    """Where a label is now. Raises if another overlay or bank of ROM is in its place."""
    found = code.find(model, label)
    if found is None:
        raise UsageError(f"{label!r} is in an overlay that is not in memory")
    if found != model.locate(found.address) and found.bank not in model.banks_at(found.address):
        raise switched_out(label, found, model)
    return found


def switched_out(label: str | int, own: Location, model: Model[Any]) -> UsageError:
    wanted, mapped = (
        "ordinary memory" if each.bank == NO_BANK else f"bank {each.bank}"
        for each in (own, model.locate(own.address))
    )
    return UsageError(f"{label!r} is in {wanted}, but {mapped} is switched in")
