"""Runs one expanded statement that does not steer: an instruction or a directive."""

import re

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds import directives, instructions, layout
from beamkit_asm.dialects.rgbds.substitution import split_arguments
from beamkit_asm.dialects.rgbds.syntax import parse
from beamkit_asm.dialects.rgbds.unit import Unit
from beamkit_asm.parser import check_arguments

_HANDLERS = layout.HANDLERS | directives.HANDLERS
_DEFINING = re.compile(r"[ \t]+(DEF|REDEF)\b", re.IGNORECASE)

_FRAGMENT_LITERAL = re.compile(r"""[^"']*?\[\[""")
KEYWORDS = frozenset(
    {*_HANDLERS, *layout.SECTION_HANDLERS, *map(str.upper, instructions.MNEMONICS)}
    | {"DEF", "REDEF", "PUSHS", "OPT", "PUSHO"}
)


def run(unit: Unit, keyword: str, text: str, start: int) -> None:
    """`start` is the column after the keyword."""
    if literal := _FRAGMENT_LITERAL.match(text):
        raise StatementError("fragment literals are not supported", literal.end() - 2)
    if keyword.lower() in instructions.MNEMONICS:
        instructions.assemble(unit, keyword.lower(), parse(text, start, "operands"))
    elif keyword in ("DEF", "REDEF"):
        directives.define(unit, parse(text, start, "definition"), again=keyword == "REDEF")
    elif keyword == "EXPORT" and (defining := _DEFINING.match(text, start)):
        run(unit, defining[1].upper(), text, defining.end())
        unit.exported.append((parse(text, defining.end(), "definition").name, unit.linker.origin))
    elif keyword in layout.SECTION_HANDLERS:
        _open_section(unit, keyword, text, start)
    elif keyword == "PUSHS":
        layout.push_section(unit, parse(text, start, "section") if text[start:] else None)
    elif keyword in ("OPT", "PUSHO"):
        unit.option_stack += [unit.options] * (keyword == "PUSHO")
        directives.set_options(unit, split_arguments(text[start:]))
    else:
        arguments = parse(text, start, "arguments")
        check_arguments(keyword, _HANDLERS[keyword], len(arguments))
        _HANDLERS[keyword](unit, *arguments)


def _open_section(unit: Unit, keyword: str, text: str, start: int) -> None:
    try:
        layout.SECTION_HANDLERS[keyword](unit, parse(text, start, "section"))
    except StatementError:
        unit.linker.knows_of_no_section = True  # the lines below are not at fault
        raise
