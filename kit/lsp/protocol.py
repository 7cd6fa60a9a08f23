"""The messages that the server answers."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls import uris
from pygls.exceptions import JsonRpcException

from beamkit_asm.errors import KitError
from beamkit_asm.files import Files
from kit.lsp.documents import Documents
from kit.lsp.features import completion, hints, hover, lenses, navigation
from kit.lsp.features.rename import RefusedError, Rename
from kit.lsp.recipes import Recipe
from kit.lsp.server import Server, what_is_run
from kit.lsp.view import View
from kit.project import kit_toml
from kit.streams import private_streams

T = TypeVar("T")

PROJECT = "beamkit/project"  # the one request that is our own
ONCE, ALWAYS = "Run once", "Run after every edit"
MOST_COMMANDS_SHOWN = 8

server = Server()
# pygls's own copies of the files are slow to edit, and break lines where the protocol does not.
for _name in types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_OPEN:
    server.protocol.fm.builtin_features.pop(_name)


def serve() -> None:
    logging.basicConfig()
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
    server.start_io(*private_streams())
    raise SystemExit(0)


def _is_unexpected(record: logging.LogRecord) -> bool:
    """A refusal is an answer, and a request may be cancelled after it has had one."""
    is_refusal = record.exc_info and isinstance(record.exc_info[1], JsonRpcException)
    return record.levelno > logging.WARNING and not is_refusal


@server.feature(types.INITIALIZED)
def initialized(params: types.InitializedParams) -> None:
    workspace = server.workspace
    folders = [each.uri for each in workspace.folders.values()] or [workspace.root_uri]
    server.projects.roots = [Path(it) for uri in folders if uri and (it := uris.to_fs_path(uri))]
    encoding = types.PositionEncodingKind(workspace.position_encoding or "utf-16")
    server.documents = Documents({}, encoding.value)
    server.begin()


@server.feature(types.INITIALIZE)
def initialize(params: types.InitializeParams) -> None:
    server.is_measuring_on = (params.initialization_options or {}).get("measure", True)


# Files


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if document.uri.startswith("file:"):
        server.change_to(server.documents.opened(document.uri, document.version, document.text))


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidChangeTextDocumentParams) -> None:
    uri, version = params.text_document.uri, params.text_document.version
    if uri in server.documents:
        server.change_to(server.documents.edited(uri, version, params.content_changes))


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(params: types.DidSaveTextDocumentParams) -> None:
    if any(each.recipe.guess for each in server.owners.values()):
        server.projects.forget_guesses()
        server.refresh()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    if params.text_document.uri in server.documents:
        server.change_to(server.documents.closed(params.text_document.uri))


@server.feature(PROJECT)
async def project(params: Any) -> dict[str, Any] | None:
    """A file's dialect, and the launch configuration that debugs its build."""

    def describe() -> dict[str, Any] | None:
        folder = kit_toml.nearest_project(document.spelling)
        recipe = Recipe(folder) if folder else server.projects.guess_for(document, documents)
        with suppress(KitError):
            whole = recipe.settings(Files(buffers=documents.buffers))
            stages = [each for each in (*whole.stages, whole) if not each.is_image] or [whole]
            own = (each for each in stages if document.spelling in each.sources)
            return {"dialect": next(own, stages[-1]).dialect.name, "launch": recipe.launch()}
        return None

    if params.uri not in (documents := server.documents):
        return None
    document = documents[params.uri]
    return await server.on_builder(describe)


# Questions about a place


async def _ask(uri: str, question: Callable[[View], T]) -> T | None:
    try:
        return await server.ask(uri, question)
    except RefusedError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None


def _answer_with(method: str, answer: Callable[[View, Any], object]) -> None:
    async def handler(params: Any) -> object:
        return await _ask(params.text_document.uri, lambda view: answer(view, params))

    server.feature(method)(handler)


def _references(view: View, params: types.ReferenceParams) -> list[types.Location]:
    return navigation.references(view, params.position, params.context.include_declaration)


def _prepare_rename(view: View, params: types.PrepareRenameParams) -> types.Range:
    return view.range_of(Rename(view, view.symbol_at(params.position)).symbol.span)


_answer_with(
    types.TEXT_DOCUMENT_DEFINITION, lambda view, it: navigation.definitions(view, it.position)
)
_answer_with(types.TEXT_DOCUMENT_REFERENCES, _references)
_answer_with(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, lambda view, _: navigation.outline(view))
_answer_with(types.TEXT_DOCUMENT_HOVER, lambda view, it: hover.hover(view, it.position))
_answer_with(types.TEXT_DOCUMENT_INLAY_HINT, lambda view, it: hints.hints(view, it.range))
_answer_with(types.TEXT_DOCUMENT_CODE_LENS, lambda view, _: lenses.lenses(view))
_answer_with(types.TEXT_DOCUMENT_PREPARE_RENAME, _prepare_rename)


@server.feature(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
    def edit(view: View) -> types.WorkspaceEdit:
        renaming = Rename(view, view.symbol_at(params.position))
        spans, new = renaming.edits(params.new_name)
        changes: dict[str, list[types.TextEdit]] = {}
        for place in view.locations_of(spans):
            changes.setdefault(place.uri, []).append(types.TextEdit(place.range, new))
        if others := ", ".join(renaming.left_alone()):
            warnings.append(f"'{renaming.old}' is left as it was outside the build, in {others}")
        return types.WorkspaceEdit(dict(changes))

    warnings: list[str] = []
    if await server.on_builder(server.projects.look_at_disk):
        server.refresh()
    edits = await _ask(params.text_document.uri, edit)
    for message in warnings[-1:]:
        server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
    return edits


@server.feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", "@"])
)
async def complete(params: types.CompletionParams) -> types.CompletionList | None:
    uri, documents = params.text_document.uri, server.documents
    owner = server.owners.get(uri)
    stages = owner.ready_names if owner and not owner.parent else ()
    stages = stages or await server.ask(uri, lambda view: [*view.names, *view.parent_names]) or ()
    if not stages or uri not in documents or documents[uri].path.name == kit_toml.FILE_NAME:
        return None
    own = [each for each in stages if documents[uri].path in each.read]
    chosen = own if own and not (owner and owner.parent) else stages
    return completion.completions(chosen, documents, documents[uri], params.position)


@server.feature(types.WORKSPACE_SYMBOL)
async def search(params: types.WorkspaceSymbolParams) -> list[types.WorkspaceSymbol]:
    found = []
    for uri in {owner: uri for uri, owner in server.owners.items()}.values():
        found += await server.ask(uri, lambda view: navigation.search(view, params.query)) or []
    return found


# Commands


@server.command(lenses.EXPLAIN)
def explain(details: str) -> None:
    server.window_show_message(types.ShowMessageParams(types.MessageType.Info, details))


@server.command(lenses.MEASURE)
async def measure(uri: str) -> None:
    """Only this ever leads to a project's own commands or Python being run."""
    if (asked := await server.ask(uri, lambda view: what_is_run(view.project))) is None:
        return
    more = len(asked) - MOST_COMMANDS_SHOWN
    listed = "; ".join(asked[:MOST_COMMANDS_SHOWN] + [f"and {more:,} more"] * (more > 0))
    question = f"To measure this project, beamkit must run the project's code: {listed}"
    choices = [types.MessageActionItem(ONCE), types.MessageActionItem(ALWAYS)]
    answer = (
        choices[0]
        if not asked
        else await server.window_show_message_request_async(
            types.ShowMessageRequestParams(types.MessageType.Warning, question, choices)
        )
    )
    owner = await server.ask(uri, lambda view: view.project)
    if answer and owner and what_is_run(owner) == asked:
        if answer.title == ALWAYS:
            server.allowed[owner.recipe] = asked
        server.measure(owner, is_allowed=True, is_asked_for=True)
