"""Lays out a `kit.toml` for people to read and change."""

import textwrap
from collections.abc import Sequence
from typing import Any

import tomlkit

from beamkit_asm.source import printable
from kit.learning.tables import WHY_LEFT_OUT
from kit.learning.tool_calls import TOOLS, Table

WIDTH = 100
_FIRST_KEYS = "machine", "dialect", "each", "run", "file", "folder", "sources"
_NO_FLAGS = {
    "mads": "no flags, and the output is just the file that MADS would write",
    "rgbfix": "leaves the header as the source has it",
}


def text_of(project: Table, steps: Sequence[Table], remarks: Sequence[str]) -> str:
    heading = "".join(map(_comment, remarks))
    return "\n".join([heading + _lines(project), *map(_step, steps)])


def _step(table: Table) -> str:
    text = "[[step]]\n" + _lines({key: table[key] for key in table if key != WHY_LEFT_OUT})
    if WHY_LEFT_OUT not in table:
        return text
    return _comment(f"Left out, since {table[WHY_LEFT_OUT]}.") + textwrap.indent(text, "# ")


def _comment(text: str) -> str:
    return textwrap.fill(printable(text), WIDTH, initial_indent="# ", subsequent_indent="# ") + "\n"


def _lines(table: Table) -> str:
    document = tomlkit.document()
    for key in _in_order(table):
        document[key] = item = _item(table[key])
        if isinstance(table[key], list) and len(f"{key} = {item.as_string()}") > WIDTH:
            item.multiline(True)
        if key in TOOLS and not table[key]:
            item.comment(_NO_FLAGS.get(key, f"as {key} with no flags, not the kit's defaults"))
    return document.as_string()


def _in_order(table: Table) -> list[str]:
    return list(dict.fromkeys([*filter(table.__contains__, _FIRST_KEYS), *table]))


def _item(value: Any) -> Any:
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(_item, value))
        return items
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update({key: _item(value[key]) for key in _in_order(value)})
        return inline
    return tomlkit.item(value)
