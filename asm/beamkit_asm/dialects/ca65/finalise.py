"""The end of a file: binds its forward references, and settles its imports and exports."""

from collections.abc import Iterable, Mapping

from beamkit_asm.core.unit import Export
from beamkit_asm.dialects.ca65.assembly import Import
from beamkit_asm.dialects.ca65.sections import Size
from beamkit_asm.dialects.ca65.state import Linkage, State, Use, shown
from beamkit_asm.dialects.ca65.symbols import Scope, definition_of
from beamkit_asm.dialects.ca65.values import Symbol
from beamkit_asm.source import Origin


def finish(state: State) -> None:
    for opened in state.open_scopes:
        state.fail(opened.origin, f"this {opened.keyword} is never ended")
    for linkage in state.linkages:
        _settle(state, linkage)
    for use in state.uses:
        if not use.symbol.origin or use.symbol.is_import:
            _bind(state, use, use.line._replace(column=use.column))
    for symbol in state.predefined:
        if symbol.is_read:
            state.note_read(symbol.name)


def _settle(state: State, linkage: Linkage) -> None:
    symbol, name = definition_of(linkage.symbol), linkage.symbol.name
    if symbol is None and linkage.may_import:
        state.import_symbol(linkage.symbol, linkage.size, linkage.origin)
    elif symbol is None or (symbol.is_import and not linkage.may_import):
        hint = state.suggest(name, state.root.visible()) if symbol is None else ""
        state.fail(linkage.origin, f"'{name}' is exported but not defined{hint}")
    elif not symbol.is_import:
        state.exports.append(Export(name, symbol, linkage.origin))


def _bind(state: State, use: Use, origin: Origin) -> None:
    symbol, found = use.symbol, definition_of(use.symbol)
    if found is None and state.predefine_cpu_mask(symbol):
        return
    if isinstance(use.searched, Scope) and not use.searched.is_opened:
        _report_missing_scope(state, use.searched, origin, found is None)
        if found is None:
            return
    if found is None and "autoimport" in state.features and symbol.name[0] not in ":@":
        state.import_symbol(found := symbol, Size.ABSOLUTE, origin)
    if found is None and symbol.name == ":":
        state.fail(origin, "there is no unnamed label that far ahead")
    elif found is None:
        hint = state.suggest(symbol.name, _defined_in(use.searched))
        state.fail(origin, f"'{shown(symbol.name)}' is not defined{hint}")
    else:
        if found is not symbol:
            symbol.value = found
        if found.is_import:
            state.imports.append(Import(found.name, origin))


def _report_missing_scope(state: State, scope: Scope, origin: Origin, is_error: bool) -> None:
    """A scope that is named above its definition must be defined in the scope that names it."""
    while scope.parent and not scope.parent.is_opened:
        scope = scope.parent
    known = {
        name for each in scope.outwards() for name, one in each.children.items() if one.is_opened
    }
    if scope.name in known:
        message = f"the scope '{scope.name}' is defined further down, so write ::{scope.name}"
    else:
        message = f"no scope is called '{scope.name}'{state.suggest(scope.name, sorted(known))}"
    state.origin = origin
    state.note("error" if is_error else "warning", message)


def _defined_in(searched: Scope | Mapping[str, Symbol]) -> Iterable[str]:
    if isinstance(searched, Scope):
        return searched.visible()
    return (name for name, symbol in searched.items() if symbol.origin)
