"""Finds *idle* defines: those that can have no effect, most often because they are misspelt.

A define that a build did not read may still be meant for a block that is switched off, or for a
macro that is not called. So it is idle only if no code names it, or if the source sets it itself.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path

from beamkit_asm.diagnostics import Diagnostic, suggestion
from beamkit_asm.dialects import Dialect
from beamkit_asm.files import Files
from beamkit_asm.isa import mos6502
from beamkit_asm.source import Origin, SourceFile

_IN_STRING = re.compile(r"\{[^}]*\}")  # what RGBDS interpolates
_IN_ANNOTATION = re.compile(r"@(?:cycles|loop)\b([^;(]*)")
_INCLUDE = re.compile(r"""(?i)\b(?:include|icl)\??[ \t]*["']([^"'\n]+)""")


def idle(
    unread: Mapping[str, Origin | None], dialect: Dialect, code: Iterable[SourceFile], files: Files
) -> dict[str, Diagnostic]:
    """A warning for each of the unread defines that is idle."""
    if not unread:
        return {}
    found = {each for source in _all_source(code, files) for each in _names(source, dialect)}
    fold = str.upper if dialect.ignores_case else str
    used = {fold(name) for name, default in found if not default}
    from beamkit_asm.isa import sm83  # which a build for a 6502 need not wait for

    mnemonics = {*mos6502.WDC.by_mnemonic, *map(str.upper, sm83.MNEMONICS)}
    known = {word for word, _ in found if word.upper() not in mnemonics}
    warnings = {}
    for name, rival in unread.items():
        if rival:
            message = f"the define '{name}' has no effect, because the source sets it here"
            warnings[name] = Diagnostic("warning", message, rival)
        elif fold(name) not in used:
            hint = suggestion(name, sorted(known - {name}))
            warnings[name] = Diagnostic("warning", f"the source never uses '{name}'{hint}", None)
    return warnings


def _names(source: SourceFile, dialect: Dialect) -> list[tuple[str, str]]:
    """Each name in the code. Its second item is not empty where it is only given a default."""

    def code_in(found: re.Match[str]) -> str:
        naming = _IN_ANNOTATION if found["comment"] else _IN_STRING
        return f" {' '.join(naming.findall(found[0]))} "

    code = dialect.strings_and_comments.sub(code_in, "\n".join(source.lines))
    return re.findall(dialect.names, code)


def _all_source(code: Iterable[SourceFile], files: Files) -> Iterator[SourceFile]:
    """What the build read, and what it would have included from blocks that are switched off."""
    waiting = list(code)
    seen = {Path(source.name).resolve() for source in waiting}
    while waiting:
        yield (source := waiting.pop())
        for name in _INCLUDE.findall("\n".join(source.lines)):
            for folder, spelling in product(
                [Path(source.name).parent, *files.folders], _spellings(name)
            ):
                with suppress(OSError, ValueError):
                    path = files.find(spelling, [folder])
                    if files.has(path) and path.resolve() not in seen:
                        seen.add(path.resolve())
                        waiting.append(files.read_source(path))


def _spellings(name: str) -> list[str]:
    """MADS allows backslashes, and supplies the extension."""
    name = name.replace("\\", "/")
    return [name, f"{name}.asm"]
