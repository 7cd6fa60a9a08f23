"""The settings that each source file starts with: ca65's flags, or else the machine's defaults."""

from typing import NamedTuple

from beamkit_asm.core.flags import flags_of
from beamkit_asm.core.job import Target
from beamkit_asm.diagnostics import suggestion
from beamkit_asm.dialects.ca65.processors import (
    PROCESSORS,
    Processor,
    default_processor,
    processor_named,
)
from beamkit_asm.dialects.ca65.systems import SYSTEMS, System, system_in

FEATURES = """addrsize at_in_identifiers bracket_as_indirect c_comments dollar_in_identifiers
    dollar_is_pc force_range labels_without_colons leading_dot_in_identifiers line_continuations
    long_jsr_jmp_rts loose_char_term loose_string_term missing_char_term org_per_seg pc_assignment
    string_escapes ubiquitous_idents underline_in_numbers""".split()
_SWITCHES = {"-i": "ignore_case", "-U": "autoimport", "-s": "smart"}
_MACHINES = {"atari": "atari", "atari-ntsc": "atari", "x16": "cx16"}


class Settings(NamedTuple):
    system: System = SYSTEMS["none"]
    processor: Processor = PROCESSORS["6502"]
    features: frozenset[str] = frozenset()


def settings_of(target: Target) -> Settings:
    if "ca65" not in target.flags:
        system = SYSTEMS[_MACHINES.get(target.machine, "none")]
        return Settings(system, default_processor(target.instructions))
    flags = flags_of("ca65", target.flags)
    system = system_in(flags) or SYSTEMS["none"]
    try:
        processor = processor_named(flags.last("--cpu") or system.processor)
    except ValueError as error:
        raise flags.error("--cpu" if flags.has("--cpu") else "-t", f"is refused: {error}") from None
    if flags.last("-mm") not in (None, "near"):
        raise flags.error("-mm", "is supported only as 'near'")
    features = [name.lower() for name in flags.values("--feature")]
    for name in features:
        if name not in FEATURES:
            raise flags.error("--feature", f"does not know '{name}'{suggestion(name, FEATURES)}")
    features += [feature for flag, feature in _SWITCHES.items() if flags.has(flag)]
    return Settings(system, processor, frozenset(features))
