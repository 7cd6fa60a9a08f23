"""What may be typed at a place. It waits for no build, and so has the names of the last."""

import re
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as ItemKind

from beamkit_asm.core.symbols import Kind
from beamkit_asm.source import SourceFile
from kit.lsp import registers
from kit.lsp.documents import Document, Documents
from kit.lsp.names import Names
from kit.lsp.text import FLAGS, Text

MOST_ITEMS = 200
NEARBY = 300  # lines on each side, whose names are taken from the text as it is
_KINDS: dict[Kind, ItemKind] = {
    "label": ItemKind.Function,
    "constant": ItemKind.Constant,
    "variable": ItemKind.Variable,
    "string": ItemKind.Text,
    "macro": ItemKind.Method,
    "scope": ItemKind.Module,
}


class _Choice(NamedTuple):
    name: str
    kind: ItemKind
    detail: str
    definition: str = ""  # which the source needs, since it does not have the name yet


def completions(
    stages: Sequence[Names], documents: Documents, document: Document, position: types.Position
) -> types.CompletionList:
    first = max(position.line - NEARBY, 0)
    nearby = SourceFile(str(document.path), document.lines[first : position.line + NEARBY])
    text, line = Text(nearby, stages[0].dialect), position.line - first + 1
    _, column = documents.place_of(document, position, document.lines)
    typed = _typed_before(text, line, column)
    if typed is None:
        return types.CompletionList(False, [])
    start = column - len(typed["name"])
    choices = {it.name: it for it in _choices(stages, text, line, start, typed["scope"] or "")}
    wanted = typed["name"].lower()
    best = nsmallest(
        MOST_ITEMS,
        (each for each in choices.values() if wanted in each.name.lower()),
        key=lambda it: (not it.name.lower().startswith(wanted), bool(it.definition), len(it.name)),
    )
    word = types.Range(types.Position(position.line, position.character - len(wanted)), position)
    return types.CompletionList(True, [_item(each, word) for each in best])


def _typed_before(text: Text, line: int, column: int) -> re.Match[str] | None:
    """The part of a name before the cursor. None in a comment, a string or a number."""
    surface = text.surface
    written, code = (text.line_of(each, line)[:column] for each in (text.whole, text.code))
    separator, mark = re.escape(surface.separator), re.escape(surface.local_mark)
    scope = rf"(?P<scope>(?:(?:{surface.name}){separator})+)"
    typed = re.search(rf"{scope}?(?P<name>(?:{mark})?[\w?@]*)$", code, FLAGS)
    is_cut_off = written.rstrip() != code.rstrip() and len(written.rstrip()) > len(code.rstrip())
    if not typed or is_cut_off or typed["name"][:1].isdigit():
        return None
    return None if code[: typed.start()].endswith((*surface.hex_marks, ".", '"')) else typed


def _choices(
    stages: Sequence[Names], text: Text, line: int, column: int, scope: str
) -> Iterator[_Choice]:
    """Every completion. Of two with one name, the later is the better."""
    surface = text.surface
    entries = [entry for names in stages for entry in names.index.entries]
    if scope:
        prefix = text.fold(scope.replace(surface.separator, "."))
        for entry in entries:
            outer, _, name = entry.name.rpartition(".")
            if text.fold(f".{outer}.").endswith(f".{prefix}"):
                yield _Choice(name, _KINDS[entry.kind], entry.kind)
        return
    is_operation = text.starts_statement(line, column)
    if is_operation:
        code = re.findall(r"\b(?:LD[AXY]?|ld[axy]?)\b", text.code)
        case = str.upper if 2 * sum(map(str.isupper, code)) > len(code) else str.lower
        yield from (_Choice(case(it), ItemKind.Keyword, "") for it in sorted(surface.operations))
    else:
        yield from (_Choice(it, ItemKind.Keyword, "register") for it in sorted(surface.registers))
        yield from _hardware(stages, text)
        yield from _nearby(text, line, column)
    for entry in entries:
        if "." not in entry.name and is_operation == (entry.kind == "macro"):
            yield _Choice(entry.name, _KINDS[entry.kind], entry.kind)


def _hardware(stages: Sequence[Names], text: Text) -> Iterator[_Choice]:
    for each in registers.of_machine(stages[0].stage.settings.platform.name):
        definition = text.surface.constant.format(each.name, each.address)
        yield _Choice(each.name, ItemKind.Property, each.description, definition)


def _nearby(text: Text, line: int, column: int) -> Iterator[_Choice]:
    """The names of the scopes around the cursor, even any that have only just been typed."""
    here = text.span(text.offset(line, column), text.offset(line, column))
    for word in text.definitions:
        is_seen = any(
            word.spelling in it.definitions for it in text.blocks_around(here, word.spelling)
        )
        if is_seen and word.span[1:3] != here[1:3]:
            written = text.source.lines[word.span.line - 1][word.span.start : word.span.end]
            yield _Choice(
                "." * word.spelling.startswith(".") + written, ItemKind.Function, "nearby"
            )


def _item(choice: _Choice, word: types.Range) -> types.CompletionItem:
    top = types.Range(types.Position(0, 0), types.Position(0, 0))
    return types.CompletionItem(
        choice.name,
        kind=choice.kind,
        detail=f"{choice.definition}: {choice.detail}" if choice.definition else choice.detail,
        text_edit=types.TextEdit(word, choice.name),
        additional_text_edits=[types.TextEdit(top, f"{choice.definition}\n")]
        if choice.definition
        else None,
    )
