"""From a native tool's command line to the settings that mean the same."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from beamkit_asm.core import flags
from beamkit_asm.core.flags import Flags
from beamkit_asm.core.job import Define, FlagError
from beamkit_asm.native_tools import BY_PRODUCT, FLAGS, PASSED, QUESTION
from kit.project import defines

TOOLS = [*FLAGS, "ar65"]
_BARE_DEFINE: dict[str, Define] = {"beebasm": -1, "ca65": 0, "mads": 1, "rgbasm": 1}
_ASSEMBLER_SUFFIXES = ".s", ".asm", ".a65"

Table = dict[str, Any]  # as in kit.toml
NameOf = Callable[[str], str]  # from a name on the command line to one from the project's folder


@dataclass
class Call:
    tool: str
    flags: Flags
    name_of: NameOf
    table: Table = field(default_factory=dict)
    files: list[str] = field(default_factory=list)  # its sources, objects or ROM
    by_products: list[str] = field(default_factory=list)  # which the kit does not write as it does

    @property
    def is_question(self) -> bool:
        return bool(self.flags.with_role(QUESTION)) or not self.files


def tool_named(program: str) -> str | None:
    name = PurePath(program.replace("\\", "/")).name.lower().removesuffix(".exe")
    return name if name in TOOLS else None


def calls_of(tool: str, words: Sequence[str], name_of: NameOf) -> list[Call]:
    """Raises FlagError for what the kit cannot do."""
    lines = _lines_of_cl65(flags.parse(tool, words)) if tool == "cl65" else [[tool, *words]]
    return [_call(flags.parse(line[0], line[1:]), name_of) for line in lines]


def _call(given: Flags, name_of: NameOf) -> Call:
    if "-" in (*given.files, *(flag.value for flag in given.with_role("output"))):
        raise FlagError(f"{given.tool} on a pipe is not supported")
    call = Call(given.tool, given, name_of, files=list(map(name_of, given.files)))
    for flag in given.given:
        if flag.role == "sources":
            call.files.append(name_of(flag.value))
        elif flag.role == "defines":
            call.table.setdefault("defines", {}).update([_define(given.tool, flag)])
        elif flag.role == "include":
            call.table.setdefault("include", []).append(name_of(flag.value))
        elif flag.role in ("output", "symbols", "link-config", "disc-base") and flag.value:
            call.table[flag.role] = name_of(flag.value)
        elif flag.role in (BY_PRODUCT, "listing") and flag.value:
            call.by_products.append(name_of(flag.value))
    call.table[given.tool] = shlex.join(_words(given, PASSED))
    if call.files and given.tool in _DEFAULTS:
        _DEFAULTS[given.tool](call)
    return call


def _define(tool: str, flag: flags.Flag) -> tuple[str, Define]:
    name, equals, text = flag.value.partition("=")
    if not equals:
        return name, _BARE_DEFINE[tool]
    if flag.name == "-S" or (
        tool == "rgbasm" and not (text.isdecimal() and str(int(text)) == text)
    ):
        return name, text
    return defines.parse(flag.value)


def _for_beebasm(call: Call) -> None:
    given, table = call.flags, call.table
    if disc := given.last("-do"):
        table["output"] = call.name_of(disc)
    if disc and given.has("-o"):
        table["disc-file"] = given.last("-o")
    if disc and not given.has("-di"):  # BeebAsm ignores these if it adds to a disc
        if name := given.last("-boot"):
            table["boot"] = f"*RUN {name}"
        if not name or not disc.lower().endswith(".ssd"):
            table["disc-option"] = 3 if name else _number(given, "-opt") & 3
        if title := given.last("-title"):
            table["disc-title"] = title
        if given.has("-cycle"):
            table["disc-cycle"] = _number(given, "-cycle") & 0xFF


def _number(given: Flags, name: str) -> int:
    return defines.whole_number(given.last(name) or "0") or 0


def _for_mads(call: Call) -> None:
    source = PurePath(call.files[0])
    call.files = [f"{source.as_posix()}{'' if source.suffix else '.asm'}"]
    call.table.setdefault("output", source.with_suffix(".obx").as_posix())
    call.by_products += filter(None, [call.table.pop("symbols", None)])
    for name, suffix in {"-l": ".lst", "-t": ".lab", "-hc": ".h", "-hm": ".hea"}.items():
        if call.flags.last(name) == "":
            call.by_products.append(source.with_suffix(suffix).as_posix())


_DEFAULTS: dict[str, Callable[[Call], object]] = {
    "beebasm": _for_beebasm,
    "mads": _for_mads,
    "ca65": lambda call: call.table.setdefault("output", _object_of(call.files[0])),
    "ld65": lambda call: call.table.setdefault("output", call.name_of("a.out")),
    "rgblink": lambda call: call.table.update(rgbfix=""),  # which leaves the header alone
    "rgbfix": lambda call: call.table.setdefault("output", call.files[0]),
}


def _object_of(source: str) -> str:
    return PurePath(source).with_suffix(".o").as_posix()


def _lines_of_cl65(given: Flags) -> Iterator[list[str]]:
    """The commands that it runs."""
    if any(name.endswith((".c", ".grc", ".o65")) for name in given.files):
        raise FlagError("the kit does not compile C")
    if not given.files:
        yield ["ca65", "--version"]
        return
    target, output = given.last("-t") or "c64", given.last("-o")
    assembler = ["-t", target, *_words(given, "ca65"), *_listed(given, "-Wa")]
    assembler += [f"-D{value}" for value in given.values("--asm-define")]
    assembler += [f"-I{value}" for value in given.values("--asm-include-dir")]
    objects = []
    for name in given.files:
        is_source = PurePath(name).suffix.lower() in _ASSEMBLER_SUFFIXES
        objects.append((given.has("-c") and output) or (_object_of(name) if is_source else name))
        if is_source:
            yield ["ca65", *assembler, "-o", objects[-1], name]
    if not given.has("-c"):
        linker = [] if given.has("-C") else ["-t", target]
        linker += [*_words(given, "ld65"), *_listed(given, "-Wl"), *objects]
        library = [] if given.has("--no-target-lib") else [f"{target}.lib"]
        yield ["ld65", *linker, *library, "-o", output or str(PurePath(objects[0]).with_suffix(""))]


def _words(given: Flags, role: str) -> list[str]:
    return [word for flag in given.with_role(role) for word in flag.words]


def _listed(given: Flags, name: str) -> list[str]:
    return [word for value in given.values(name) for word in value.split(",")]
