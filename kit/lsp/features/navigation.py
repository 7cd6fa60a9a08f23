"""Definitions, references and lists of symbols."""

from collections.abc import Iterator, Sequence
from itertools import islice

from lsprotocol import types

from beamkit_asm.core.index import Entry
from beamkit_asm.core.symbols import Kind
from beamkit_asm.source import Span
from kit.lsp.documents import path_of
from kit.lsp.names import Names
from kit.lsp.view import View

MOST_SYMBOLS = 500
_KINDS: dict[Kind, types.SymbolKind] = {
    "label": types.SymbolKind.Function,
    "constant": types.SymbolKind.Constant,
    "variable": types.SymbolKind.Variable,
    "string": types.SymbolKind.String,
    "macro": types.SymbolKind.Method,
    "scope": types.SymbolKind.Namespace,
}


def definitions(view: View, position: types.Position) -> list[types.Location]:
    symbol = view.symbol_at(position) or view.borrowed_symbol_at(position)
    return view.locations_of(symbol.definitions) if symbol else []


def references(
    view: View, position: types.Position, with_definitions: bool
) -> list[types.Location]:
    symbol = view.symbol_at(position) or view.borrowed_symbol_at(position)
    if symbol is None:
        return []
    found = symbol.occurrences()
    spans = {symbol.span, *found.indexed, *found.inferred, *found.doubtful}
    return view.locations_of(
        sorted(spans.difference(() if with_definitions else symbol.definitions))
    )


def outline(view: View) -> list[types.DocumentSymbol]:
    """A name in a scope goes under the symbol that the scope is named after."""
    top: list[types.DocumentSymbol] = []
    children: dict[str, list[types.DocumentSymbol]] = {}
    for span, entry in _defined_in(view):
        scope, _, name = entry.name.rpartition(".")
        place = view.range_of(span)
        symbol = types.DocumentSymbol(name, _KINDS[entry.kind], place, place, children=[])
        children.get(scope, top).append(symbol)
        symbol.children = children[entry.name] = []
    _extend(top, types.Position(len(view.document.lines) - 1, 0))
    return top


def _defined_in(view: View) -> list[tuple[Span, Entry]]:
    """The definitions in a file, without the labels and parameters inside macros."""
    found: dict[tuple[Span, str], Entry] = {}
    for names in (each for each in view.names if each.has(view.document.path)):
        text = names.text(view.document.path)
        for entry in names.outline(view.document.path):
            span = min(entry.definitions)
            if not any(each.macro for each in text.block_at(span.line, span.start).outwards()):
                found.setdefault((span, names.spelling_of(entry)), entry)
    return [(span, found[span, spelling]) for span, spelling in sorted(found)]


def _extend(symbols: Sequence[types.DocumentSymbol], end: types.Position) -> None:
    """A label reaches to the next, so that the editor can say which one the cursor is under."""
    for symbol in reversed(symbols):
        start = symbol.range.start
        if symbol.kind == _KINDS["label"] or symbol.children:
            _extend(symbol.children or (), end)
            last = [symbol.range.end, end, *(each.range.end for each in symbol.children or ())]
            symbol.range = types.Range(start, max(last))
            end = start


def search(view: View, query: str) -> list[types.WorkspaceSymbol]:
    def matches() -> Iterator[tuple[Names, Entry]]:
        for names in view.names:
            yield from (
                (names, it) for it in names.index.entries if query.lower() in it.name.lower()
            )

    best = sorted(matches(), key=lambda pair: len(pair[1].name))
    found = {
        (path_of(span.file), span.line, entry.name): (entry, span)
        for names, entry in islice(best, MOST_SYMBOLS)
        for span in sorted(names.own(entry.definitions))[:1]
    }
    return [
        types.WorkspaceSymbol(view.locations_of([span])[0], entry.name, _KINDS[entry.kind])
        for entry, span in found.values()
    ]
