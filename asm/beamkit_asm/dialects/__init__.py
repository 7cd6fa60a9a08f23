"""The dialects: what the rest of the kit may know of each, and the way to its front end."""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import Any, Literal, NamedTuple, Protocol, cast

from beamkit_asm.core.job import Job
from beamkit_asm.core.link import Linker
from beamkit_asm.core.unit import ObjectUnit
from beamkit_asm.source import SourceFile


class FrontEnd(Protocol):
    """What the package of each dialect provides."""

    Linker: type[Linker[Any]]

    def assemble(self, sources: Sequence[SourceFile], job: Job) -> ObjectUnit[Any]:
        """Run the sources one after another. Their faults are in the result."""


class Dialect(NamedTuple):
    name: str
    cpu: str  # the family that it writes for
    strings: str  # a pattern for its strings and characters
    comments: str
    label_format: Literal["beebasm", "vice", "rgbds"]  # of its label files
    has_linker: bool = False  # each source is a unit of its own, and there is a --link-config
    names_output: bool = False  # its source says which files to write
    ignores_case: bool = False
    names: str = r"\b([A-Za-z_]\w*)()"  # a name, and any sign that only gives it a default
    tools: Sequence[str] = ()  # the native ones whose flags a project may give
    object_suffixes: Sequence[str] = ()  # of object files and libraries that may be sources

    @property
    def front_end(self) -> FrontEnd:
        return cast(FrontEnd, import_module(f"{__name__}.{self.name}"))

    @property
    def strings_and_comments(self) -> re.Pattern[str]:
        """Matches either, and has a group `comment`."""
        return re.compile(f"{self.strings}|(?P<comment>{self.comments})", re.MULTILINE)


_PLAIN_STRINGS = r""""[^"\n]*"|'.'"""
_BLOCK = r"/\*[\s\S]*?\*/"
_STAR = r"^(?:[\w?@][\w?@.]*:?[ \t])?[ \t]*\*.*"  # where a mnemonic is due, after any label

_ALL = (
    Dialect(
        "beebasm",
        "6502",
        _PLAIN_STRINGS,
        r"[;\\].*",
        "beebasm",
        names_output=True,
        names=r"\b([A-Za-z_]\w*[%$]?)([ \t]*=\?)?",
        tools=("beebasm",),
    ),
    Dialect(
        "ca65",
        "6502",
        _PLAIN_STRINGS,
        rf";.*|{_BLOCK}",
        "vice",
        has_linker=True,
        tools=("ca65", "ld65"),
        object_suffixes=(".o", ".lib"),
    ),
    Dialect(
        "mads",
        "6502",
        r""""[^"\n]*"|'[^'\n]*'""",
        rf";.*|//.*|{_STAR}|{_BLOCK}",
        "beebasm",
        ignores_case=True,
        tools=("mads",),
    ),
    Dialect(
        "rgbds",
        "sm83",
        r'"""[\s\S]*?"""|#"[^"\n]*"|"(?:\\.|[^"\\\n])*"' r"|'\\?.'",
        rf";.*|{_BLOCK}",
        "rgbds",
        has_linker=True,
        tools=("rgbasm", "rgblink", "rgbfix"),
    ),
)
DIALECTS = {dialect.name: dialect for dialect in _ALL}
TOOLS = [tool for dialect in _ALL for tool in dialect.tools]
