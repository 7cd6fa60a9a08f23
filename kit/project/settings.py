"""Reads and checks `kit.toml`, and the defines that a command line gives."""

import re
import tomllib
from collections.abc import Callable
from numbers import Integral
from pathlib import Path
from typing import Any

from beamkit_asm.diagnostics import Diagnostic, suggestion
from beamkit_asm.dialects import TOOLS, Define
from beamkit_asm.formats.dfs import TITLE_LENGTH
from beamkit_asm.source import Files, Origin, SourceFile
from kit import platforms
from kit.errors import SettingsError, UsageError

FILE_NAME = "kit.toml"

_NAME = re.compile(r"[A-Za-z_]\w*[%$]?", re.ASCII)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value != "" and "\0" not in value


def _is_list(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_title(value: object) -> bool:
    return isinstance(value, str) and value.isascii() and len(value) <= TITLE_LENGTH


def _is_define(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, int | float) and abs(value) < 2**63)


def is_table_of_defines(value: object) -> bool:
    return isinstance(value, dict) and all(
        _NAME.fullmatch(name) and _is_define(each) for name, each in value.items()
    )


_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "machine": (_is_text, "a name in quotes"),
    "dialect": (_is_text, "a name in quotes"),
    "sources": (_is_list, 'a list of files, such as ["main.asm"]'),
    "include": (_is_list, 'a list of folders, such as ["lib"]'),
    "defines": (is_table_of_defines, "a table of names, each a number, a string or a boolean"),
    "labels": (_is_text, "a file's name in quotes"),
    "boot": (_is_text, "a command in quotes"),
    "output": (_is_text, "a file's name in quotes"),
    "frames": (lambda value: type(value) is int and 0 < value < 2**63, "a whole number above zero"),
    "link-config": (_is_text, "a file's name in quotes"),
    **dict.fromkeys(TOOLS, (lambda value: isinstance(value, str), "its flags, in one string")),
    "rom": (lambda value: _is_text(value) or _is_list(value), "a file or a list of files"),
    "disc-title": (_is_title, f"at most {TITLE_LENGTH} ASCII characters"),
    "disc-option": (lambda value: type(value) is int and 0 <= value <= 3, "from 0 to 3"),
    "disc-cycle": (lambda value: type(value) is int and 0 <= value <= 255, "from 0 to 255"),
    "disc-base": (_is_text, "a file's name in quotes"),
}
_LOOK_UP: dict[str, Callable[[str], object]] = {
    "machine": platforms.by_name,
    "dialect": platforms.cpu_of_dialect,
}


def read(path: Path, files: Files) -> dict[str, Any]:
    source = files.read_source(path)
    try:
        settings = tomllib.loads("\n".join([*source.lines, ""]))
    except tomllib.TOMLDecodeError as error:
        message, _, place = str(error).rpartition(" (at ")
        line, column = map(int, re.findall(r"\d+", place) or (len(source.lines), 1))
        origin = Origin(source, min(line, len(source.lines)), column - 1)
        raise SettingsError([Diagnostic("error", message, origin)]) from None
    except (RecursionError, ValueError):  # Python's own limits
        message = "a value in this file is nested too deeply, or has too many digits"
        raise SettingsError([Diagnostic("error", message, Origin(source, 1, 0))]) from None
    faults = [
        Diagnostic("error", fault, _place_of(key, source))
        for key, value in settings.items()
        if (fault := fault_of(key, value))
    ]
    if not faults and not settings.get("sources"):
        message = 'name the source, as in: sources = ["main.asm"]'
        faults.append(Diagnostic("error", message, _place_of("sources", source)))
    if faults:
        raise SettingsError(faults)
    return settings


def fault_of(key: str, value: object) -> str | None:
    if key not in _RULES:
        return f"there is no setting called '{key}'{suggestion(key, _RULES)}"
    is_valid, wanted = _RULES[key]
    if key == "defines" and isinstance(value, dict):
        for name in [name for name, each in value.items() if not is_valid({name: each})]:
            hint = "; settings go above [defines]" if name in _RULES else ""
            return f"'defines' must be {wanted}, and '{name}' is not{hint}"
    if not is_valid(value):
        return f"'{key}' must be {wanted}"
    try:
        if key in _LOOK_UP:
            _LOOK_UP[key](str(value))
    except UsageError as error:
        return str(error)
    return None


def _place_of(key: str, source: SourceFile) -> Origin:
    pattern = re.compile(rf"""[\s\["']*{re.escape(key)}\b""")
    numbers = (number for number, line in enumerate(source.lines, 1) if pattern.match(line))
    return Origin(source, next(numbers, 1), 0)


def parse_define(text: str) -> tuple[str, Define]:
    """NAME alone is true. A value is a number as assemblers write them, or a quoted string."""
    name, equals, value = text.partition("=")
    if not _NAME.fullmatch(name):
        raise UsageError(f"in -D {text}, '{name}' is not a valid name")
    if not equals:
        return name, True
    if len(value) > 1 and value[0] == value[-1] == '"':
        return name, value[1:-1]
    if _NAME.fullmatch(value):
        return name, {"true": True, "false": False}.get(value.lower(), value)
    literal = re.sub("^(-?)%", r"\g<1>0b", re.sub("^(-?)[&$]", r"\g<1>0x", value))
    try:
        if re.match("-?0[xXbB]", literal):
            return name, int(literal, 0)
        return name, int(literal) if re.fullmatch(r"[-+]?\d+", literal) else float(literal)
    except ValueError:
        raise UsageError(f"in -D {text}, the value is not a number or a quoted string") from None


def whole_number(text: str) -> int | None:
    """As a define's value may be written."""
    try:
        _, value = parse_define(f"number={text}")
    except UsageError:
        return None
    return value if type(value) is int else None


def plain_define(value: Any) -> Any:
    """A numpy integer, as a sweep over an array gives, is as good as an int."""
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
