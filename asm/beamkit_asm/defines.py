"""Finds the defines that can have no effect, which are most often misspelt.

One that a build did not read may still be meant for a block that is switched off, or for a macro
that is not called. So it is a fault only if no code names it, or if the source sets it itself.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from beamkit_asm.diagnostics import Diagnostic, suggestion
from beamkit_asm.errors import KitError
from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.lexical import strings_and_comments
from beamkit_asm.program import Program
from beamkit_asm.source import Files, SourceFile

# A name that only gets a default, as in BeebAsm's `N =? 1`, is not thereby used.
_BEEBASM_NAME = re.compile(r"\b([A-Za-z_]\w*[%$]?)([ \t]*=\?)?")
_NAME = re.compile(r"\b([A-Za-z_]\w*)()")
_MNEMONICS = {*mos6502.WDC.by_mnemonic, *map(str.upper, sm83.MNEMONICS)}
_IN_STRING = re.compile(r"\{[^}]*\}")  # what RGBDS interpolates
_IN_ANNOTATION = re.compile(r"@(?:cycles|loop)\b([^;(]*)")
_INCLUDE = re.compile(r"""(?i)\b(?:include|icl)\??[ \t]*["']([^"'\n]+)""")


def idle(program: Program, files: Files) -> dict[str, Diagnostic]:
    """A warning for each."""
    if not program.unread_defines:
        return {}
    found = {each for source in _all_source(files) for each in _names(source, program.dialect)}
    fold = str.upper if program.dialect == "mads" else str
    used = {fold(name) for name, default in found if not default}
    known = {word for word, _ in found if word.upper() not in _MNEMONICS}
    warnings = {}
    for name, rival in program.unread_defines.items():
        if rival:
            message = f"the define '{name}' has no effect, because the source sets it here"
            warnings[name] = Diagnostic("warning", message, rival)
        elif fold(name) not in used:
            hint = suggestion(name, sorted(known - {name}))
            warnings[name] = Diagnostic("warning", f"the source never uses '{name}'{hint}", None)
    return warnings


def _names(source: SourceFile, dialect: str) -> list[tuple[str, str]]:
    def code_in(found: re.Match[str]) -> str:
        naming = _IN_ANNOTATION if found["comment"] else _IN_STRING
        return f" {' '.join(naming.findall(found[0]))} "

    code = strings_and_comments(dialect).sub(code_in, "\n".join(source.lines))
    return (_BEEBASM_NAME if dialect == "beebasm" else _NAME).findall(code)


def _all_source(files: Files) -> Iterator[SourceFile]:
    """What the build read, and what it would have included from blocks that are switched off."""
    waiting = list({source.name: source for source in files.code}.values())
    seen = {Path(source.name).resolve() for source in waiting}
    while waiting:
        yield (source := waiting.pop())
        for name in _INCLUDE.findall("\n".join(source.lines)):
            for path in _candidates(name, [Path(source.name).parent, *files.folders]):
                with suppress(OSError, ValueError, KitError):
                    if path.is_file() and path.resolve() not in seen:
                        seen.add(path.resolve())
                        waiting.append(Files().read_code(path))


def _candidates(name: str, folders: list[Path]) -> list[Path]:
    """MADS allows backslashes, and supplies the extension."""
    name = name.replace("\\", "/")
    return [folder / each for folder in folders for each in (name, f"{name}.asm")]
