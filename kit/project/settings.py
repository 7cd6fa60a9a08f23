"""The table of settings, which `kit.toml`, the command line and Python's keywords all follow."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypedDict, cast

from beamkit_asm.core.job import Define
from beamkit_asm.diagnostics import suggestion
from beamkit_asm.dialects import DIALECTS
from beamkit_asm.formats.dfs import TITLE_LENGTH
from kit import platforms
from kit.errors import UsageError
from kit.project import defines

DEFAULT_FRAMES = 50
PRODUCTS = "output", "symbols", "listing", "printed"  # the keys that name files to write

FileName = str | os.PathLike[str]


class ValueType(NamedTuple):
    """What a setting's value must be."""

    is_valid: Callable[[Any], bool]
    wanted: str  # completes "it must be"
    metavar: str
    is_path: bool = False
    is_repeated: bool = False  # on the command line


class Setting(NamedTuple):
    kind: ValueType
    help: str = ""
    short_flag: str = ""  # which it has in place of `--key`


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value != "" and "\0" not in value


def _is_list(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_text_or_list(value: object) -> bool:
    return _is_text(value) or _is_list(value)


def _is_command(value: object) -> bool:
    words = value if isinstance(value, list) else [value]
    return bool(words) and _is_text(words[0]) and all(w == "" or _is_text(w) for w in words)


def _is_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _is_sources(value: object) -> bool:
    return isinstance(value, list) and all(_is_text(v) or isinstance(v, dict) for v in value)


def _is_title(value: object) -> bool:
    return isinstance(value, str) and value.isascii() and len(value) <= TITLE_LENGTH


def _is_defines(value: object) -> bool:
    return isinstance(value, dict) and all(map(defines.is_valid, value, value.values()))


def _integer(allowed: range, wanted: str) -> ValueType:
    return ValueType(lambda value: type(value) is int and value in allowed, wanted, "INTEGER")


def _flags_of(tool: str, example: str) -> Setting:
    kind = ValueType(lambda value: isinstance(value, str), "its flags, in one string", "FLAGS")
    return Setting(kind, f'Flags that you would give to {tool}, such as "{example}".')


_NAME = ValueType(_is_text, "a name in quotes", "NAME")
_COMMAND = ValueType(_is_text, "a command in quotes", "COMMAND")
_TITLE = ValueType(_is_title, f"at most {TITLE_LENGTH} ASCII characters", "TEXT")
_TWO_BITS, _BYTE = _integer(range(4), "from 0 to 3"), _integer(range(256), "from 0 to 255")
_PROCESSOR = ValueType(lambda value: value in ("host", "parasite"), '"host" or "parasite"', "NAME")
_KIB = _integer(range(1, 2**63), "a number of KiB, such as 128")
_FILE = ValueType(_is_text, "a file's name in quotes", "FILE", is_path=True)
_FILES = ValueType(_is_text_or_list, "a file or a list of files", "FILE", True, is_repeated=True)
_PATTERNS = ValueType(_is_text_or_list, 'a list of files or patterns, such as ["art/*.png"]', "")
_FOLDER = ValueType(_is_text, "a folder's name in quotes", "DIR")
_FOLDERS = ValueType(_is_list, 'a list of folders, such as ["lib"]', "DIR", True, is_repeated=True)
_DEFINES = ValueType(
    _is_defines,
    "a table of names, each a number, a string or a boolean",
    "NAME=VALUE",
    is_repeated=True,
)
_MACHINES = ", ".join(platform.name for platform in platforms.PLATFORMS)
_DIALECTS = ", ".join(DIALECTS)


class Options(TypedDict, total=False):
    """What a command line or a caller may set over `kit.toml`. None leaves a setting alone."""

    machine: Annotated[
        str | None, Setting(_NAME, f"The machine: {_MACHINES}. Default: an image's own, or bbc.")
    ]
    dialect: Annotated[
        str | None,
        Setting(_NAME, f"The source's syntax: {_DIALECTS}. Default: the machine's usual one."),
    ]
    defines: Annotated[
        Mapping[str, Define] | None, Setting(_DEFINES, "Define a symbol, such as DELAY=12.", "-D")
    ]
    include: Annotated[
        Sequence[FileName] | None,
        Setting(_FOLDERS, "Also look in this folder for included files.", "-I"),
    ]
    labels: Annotated[
        FileName | None,
        Setting(_FILE, "Read an image's labels from this file, such as game.sym or game.dbg."),
    ]
    boot: Annotated[
        str | None, Setting(_COMMAND, 'Start an Acorn disc with this command, such as "*RUN GAME".')
    ]
    scene: Annotated[
        str | None, Setting(_NAME, "First play scenes/NAME.py, for example to get past a menu.")
    ]
    link_config: Annotated[
        FileName | None, Setting(_FILE, "Link with this ld65 configuration or rgblink script.")
    ]
    beebasm: Annotated[str | None, _flags_of("beebasm", "-dd")]
    ca65: Annotated[str | None, _flags_of("ca65", "--cpu 65c02")]
    ld65: Annotated[str | None, _flags_of("ld65", "-t cx16")]
    mads: Annotated[str | None, _flags_of("mads", "-c -x")]
    rgbasm: Annotated[str | None, _flags_of("rgbasm", "-P macros.inc")]
    rgblink: Annotated[str | None, _flags_of("rgblink", "-t -w")]
    rgbfix: Annotated[str | None, _flags_of("rgbfix", "-v -m MBC5")]
    rom: Annotated[
        FileName | Sequence[FileName] | None,
        Setting(_FILES, "Boot your own system ROM, not the built-in one. Repeat for each image."),
    ]
    ram: Annotated[
        int | None, Setting(_KIB, "KiB of RAM, such as 128 on an Atari or 2048 on an X16.")
    ]
    processor: Annotated[
        str | None, Setting(_PROCESSOR, "Which CPU of bbc-tube to look at: host or parasite.")
    ]
    sav: Annotated[
        FileName | None, Setting(_FILE, "Load a Game Boy cartridge's RAM from this .sav file.")
    ]
    disc_title: Annotated[str | None, Setting(_TITLE, "The Acorn disc's title, such as MYGAME.")]
    disc_option: Annotated[
        int | None,
        Setting(_TWO_BITS, "The disc's *OPT 4 boot option, 0 to 3. The kit then adds no !BOOT."),
    ]
    disc_cycle: Annotated[
        int | None, Setting(_BYTE, "The cycle number in the disc's catalogue, 0 to 255.")
    ]
    disc_file: Annotated[
        str | None, Setting(_NAME, "The name on the disc for a SAVE with no name. Default: CODE.")
    ]
    disc_base: Annotated[
        FileName | None, Setting(_FILE, "Add the files to a copy of this .ssd, not a blank disc.")
    ]


def key_of(keyword: str) -> str:
    """`kit.toml` and the command line have - where Python has _."""
    return keyword.replace("_", "-")


OPTIONS: dict[str, Setting] = {
    key_of(keyword): hint.__metadata__[0] for keyword, hint in Options.__annotations__.items()
}
SETTINGS = OPTIONS | {  # with those that only `kit.toml` has
    "sources": Setting(ValueType(_is_sources, 'a list of files, such as ["main.asm"]', "FILE")),
    "folder": Setting(_FOLDER),
    "step": Setting(ValueType(_is_tables, "tables, each headed [[step]]", "")),
    "accept": Setting(ValueType(_is_tables, "tables, each headed [[accept]]", "")),
    **dict.fromkeys(PRODUCTS, Setting(_FILE._replace(is_path=False))),
    "frames": Setting(_integer(range(1, 2**63), "a whole number above zero")),
}
_NOT_PER_STAGE = "accept machine processor rom ram sav labels frames scene step".split()
PER_SOURCE = "defines", "include", "folder", "ca65", "rgbasm"
# The keys of the tables inside it: a step that assembles, a step that runs a command, a source.
STAGE = {key: setting for key, setting in SETTINGS.items() if key not in _NOT_PER_STAGE}
COMMAND = {
    "run": Setting(ValueType(_is_command, "a command in quotes, or a list of its words", "")),
    **dict.fromkeys(("inputs", "outputs", "each"), Setting(_PATTERNS)),
    "folder": SETTINGS["folder"],
}
SOURCE = {
    "file": Setting(_FILE),
    **{key: SETTINGS[key] for key in PER_SOURCE},
    "library": Setting(ValueType(lambda value: isinstance(value, bool), "true or false", "")),
}
_LOOK_UP: dict[str, Callable[[str], object]] = {
    "machine": platforms.by_name,
    "dialect": platforms.dialect_named,
}


def flag_of(key: str) -> str:
    return SETTINGS[key].short_flag or f"--{key}"


def fault_of(key: str, value: object, table: Mapping[str, Setting] = SETTINGS) -> str | None:
    if key not in table and key in SETTINGS:
        return f"'{key}' has no meaning here; the project's own settings go above the first table"
    if key not in table:
        return f"there is no setting called '{key}'{suggestion(key, table)}"
    kind = table[key].kind
    if key == "defines" and isinstance(value, dict):
        for name in [name for name, each in value.items() if not defines.is_valid(name, each)]:
            hint = "; settings go above [defines]" if name in SETTINGS else ""
            return f"'defines' must be {kind.wanted}, and '{name}' is not{hint}"
    if not kind.is_valid(value):
        return f"'{key}' must be {kind.wanted}"
    try:
        if key in _LOOK_UP:
            _LOOK_UP[key](str(value))
    except UsageError as error:
        return str(error)
    return None


def checked(options: Options) -> dict[str, Any]:
    """Checks a caller's options, and gives those that are set, by their keys in `kit.toml`."""
    if unknown := options.keys() - Options.__optional_keys__:
        hint = suggestion(min(unknown), Options.__optional_keys__)
        raise UsageError(f"there is no option '{min(unknown)}'{hint}")
    located = with_paths_from(Path(), options)
    given: dict[str, Any] = {key_of(key): each for key, each in located.items() if each is not None}
    given["defines"] = _checked_defines(given.get("defines") or {})
    for key, value in given.items():
        # A script may pass an unset variable for one of these.
        is_blank = key in ("machine", "boot", "scene") and value == ""
        if not is_blank and not OPTIONS[key].kind.is_path and (fault := fault_of(key, value)):
            raise UsageError(fault)
    return given


def _checked_defines(given: object) -> dict[str, Define]:
    if not isinstance(given, Mapping):
        raise UsageError('defines are given by name, as in {"T1": 14622}')
    plain = {name: defines.from_numpy(value) for name, value in given.items()}
    if not _is_defines(plain):
        raise UsageError("each define needs a valid name, and a number, a string or a boolean")
    return plain


def with_paths_from(folder: Path, settings: Mapping[str, Any]) -> Options:
    """Joins `folder` to each path, so that the settings can be used from another folder."""
    found = dict(settings)
    for key, value in settings.items():
        setting = SETTINGS.get(key_of(key))
        if setting and setting.kind.is_path and value is not None:
            found[key] = _paths_from(folder, key_of(key), value)
    return cast(Options, found)


def _paths_from(folder: Path, key: str, value: Any) -> Path | list[Path] | None:
    kind = SETTINGS[key].kind
    try:
        if not kind.is_repeated:
            return Path(folder, value)
        names = [value] if isinstance(value, str | os.PathLike) else value or ()
        return [folder / name for name in names] or None
    except TypeError:
        raise UsageError(f"'{key}' must be {kind.wanted}") from None


def combined(*layers: Mapping[str, Any]) -> Options:
    """Merges settings. A later layer overrides an earlier, and defines are merged by name."""
    found: dict[str, Any] = {"defines": {}}
    for layer in layers:
        both = found["defines"] | _checked_defines(layer.get("defines") or {})
        found |= {**layer, "defines": both}
    return cast(Options, found)
