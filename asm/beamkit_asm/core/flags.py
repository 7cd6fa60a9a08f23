"""Reads a native tool's command line, as a Makefile or `kit.toml` gives it."""

import shlex
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from beamkit_asm.core.job import FlagError
from beamkit_asm.native_tools import FLAGS, IGNORED, PASSED

_OUR_OWN = {"defines": "-D", "include": "-I", "output": "-o"}


class Flag(NamedTuple):
    name: str  # its first spelling, however it was written
    role: str
    form: str  # "=", ":" or ""
    value: str = ""

    @property
    def words(self) -> list[str]:
        if self.form == "=":
            return [self.name, self.value]
        return [f"{self.name}:{self.value}" if self.value else self.name]


class Flags(NamedTuple):
    """The flags that one tool is given, in order."""

    tool: str
    given: Sequence[Flag]
    files: Sequence[str] = ()  # the words that are not flags

    def has(self, *names: str) -> bool:
        return bool(self.values(*names))

    def values(self, *names: str) -> list[str]:
        return [flag.value for flag in self.given if flag.name in names]

    def last(self, name: str) -> str | None:
        return next(reversed(self.values(name)), None)

    def with_role(self, role: str) -> list[Flag]:
        return [flag for flag in self.given if flag.role == role]

    def error(self, name: str, fault: str) -> FlagError:
        return FlagError(f"{self.tool}'s flag {name} {fault}")


def flags_of(tool: str, texts: Mapping[str, str]) -> Flags:
    """The flags that a project gives for a tool, without those that change no byte."""
    try:
        flags = parse(tool, shlex.split(texts.get(tool, "")))
    except ValueError:
        raise FlagError(f"{tool}'s flags have an unclosed quote or end in a backslash") from None
    if flags.files:
        raise FlagError(f"'{flags.files[0]}' is not a flag of {tool}")
    for name, role, _, _ in flags.given:
        if role not in (PASSED, IGNORED):
            is_ours = role in (*_OUR_OWN, "link-config", "listing", "symbols")
            hint = f"; use kit's own {_OUR_OWN.get(role, f'--{role}')}" if is_ours else ""
            raise flags.error(name, f"is not supported{hint}")
    return Flags(tool, flags.with_role(PASSED))


def parse(tool: str, words: Sequence[str]) -> Flags:
    given: list[Flag] = []
    files: list[str] = []
    rest = deque(words)
    while rest:
        word = rest.popleft()
        if word == "--":
            break
        if word.startswith("-") and word != "-":
            given += _flags_in(tool, word, rest)
        else:
            files.append(word)
    return Flags(tool, given, [*files, *rest])


def _flags_in(tool: str, word: str, rest: deque[str]) -> Iterator[Flag]:
    """A word is one flag, or a letter with its value, or several letters."""
    known = _by_spelling(tool)
    if tool == "mads":
        name, _, value = word.partition(":")
        yield _known(tool, name.lower())._replace(value=value)
        return
    if word.startswith("--"):
        name, equals, value = word.partition("=")
        longer = [each for each in known if each.startswith(name)]
        flag = _known(tool, longer[0] if len(longer) == 1 else name)
        yield flag._replace(value=value) if equals else _with_value(tool, flag, rest)
    elif word in known or len(word) == 2:
        yield _with_value(tool, _known(tool, word), rest)
    elif (flag := _known(tool, word[:2])).form:
        yield flag._replace(value=word[2:])
    else:
        yield flag
        yield from _flags_in(tool, "-" + word[2:], rest)


def _with_value(tool: str, flag: Flag, rest: deque[str]) -> Flag:
    if flag.form and not rest:
        raise FlagError(f"{tool}'s flag {flag.name} needs a value")
    return flag._replace(value=rest.popleft()) if flag.form else flag


def _known(tool: str, spelling: str) -> Flag:
    if spelling not in _by_spelling(tool):
        raise FlagError(f"{tool}'s flag {spelling} is not supported")
    return _by_spelling(tool)[spelling]


@cache
def _by_spelling(tool: str) -> dict[str, Flag]:
    found: dict[str, Flag] = {}
    for role, entries in FLAGS[tool].items():
        for entry in entries.split():
            spellings = entry.rstrip("=:").split("/")
            form = entry[-1] if entry[-1] in "=:" else ""
            found |= dict.fromkeys(spellings, Flag(spellings[0], role, form))
    return found
