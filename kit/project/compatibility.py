"""Chooses a project's machine, and refuses settings that do not suit its machine or dialect."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from beamkit_asm.dialects import DIALECTS, TOOLS, Dialect
from kit import platforms
from kit.errors import UsageError
from kit.platforms import Platform
from kit.project.project import is_basic

UNSUPPORTED_IMAGES = (".uef",)


def choose_platform(
    name: str | None, dialect: str | None, sources: Sequence[Path], is_step_output: bool
) -> Platform:
    for source in sources:
        find = platforms.by_image_suffix if is_step_output else platforms.by_target_suffix
        implied = find(source.suffix)
        if source.suffix.lower() in UNSUPPORTED_IMAGES and not is_step_output:
            raise UsageError(f"{source}: {source.suffix} images are not supported")
        if implied and len(sources) > 1:
            raise UsageError(f"{source} is an image, and cannot be built with other files")
        if is_basic(source) and len(sources) > 1:
            raise UsageError(f"{source} is BASIC, and cannot be built with other files")
        if is_basic(source) and name and not platforms.by_name(name).make_basic_image:
            raise UsageError(f"the machine '{name}' has no BASIC to run {source}")
        if (
            implied
            and name
            and not is_step_output
            and not platforms.by_name(name).loads(source.suffix)
        ):
            raise UsageError(f"the machine '{name}' cannot load {source}")
    return platforms.by_name(name) if name else implied or platforms.by_dialect(dialect)


def check_machine(settings: Mapping[str, Any], platform: Platform) -> None:
    if settings.get("rom") and not platform.takes_own_roms:
        able = ", ".join(f"'{each.name}'" for each in platforms.PLATFORMS if each.takes_own_roms)
        raise UsageError(
            f"booting your own ROM images is not supported on the machine '{platform.name}', "
            f"only on {able}"
        )
    if "ram" in settings and settings["ram"] not in platform.ram_sizes:
        raise UsageError(_fault_of_ram(settings["ram"], platform))
    if "processor" in settings and not platform.memory_map.has_two_processors:
        raise UsageError(f"the machine '{platform.name}' has one processor; 'bbc-tube' has two")
    if settings.get("sav") and not platform.boots(".gb"):
        raise UsageError(f"'sav' is for Game Boy cartridges, not the machine '{platform.name}'")
    if settings.get("boot") and not platform.has_acorn_disc:
        raise UsageError(f"the machine '{platform.name}' takes no boot command")
    for key in settings:
        if key.startswith("disc-") and not platform.has_acorn_disc:
            raise UsageError(f"'{key}' is for Acorn discs, not the machine '{platform.name}'")


def _fault_of_ram(size: int, platform: Platform) -> str:
    if not platform.ram_sizes:
        return f"the machine '{platform.name}' has no choice of 'ram'"
    *smaller, largest = map(str, platform.ram_sizes)
    sizes = f"{', '.join(smaller)} or {largest}"
    return f"'ram' must be {sizes} on the machine '{platform.name}', in KiB, and not {size}"


def check_dialect(settings: Mapping[str, Any], dialect: Dialect, platform: Platform) -> None:
    if dialect.cpu != DIALECTS[platform.dialect].cpu:
        machine = f"the machine '{platform.name}'"
        raise UsageError(f"the dialect '{dialect.name}' is for the {dialect.cpu}, not {machine}")
    if "link-config" in settings and not dialect.has_linker:
        raise UsageError(f"link configurations are not supported for the dialect '{dialect.name}'")
    for tool in TOOLS:
        if tool in settings and tool not in dialect.tools:
            raise UsageError(f"{tool}'s flags mean nothing to the dialect '{dialect.name}'")
