"""The language server: what has changed, what is worked out when, and on which thread.

The event loop only passes messages. One other thread builds and answers, and a keystroke cancels
its build. After a pause in the typing it indexes, and then a second process measures.
"""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from beamkit_asm.errors import Cancelled
from kit.lsp import garbage
from kit.lsp.documents import Document, Documents
from kit.lsp.features import problems
from kit.lsp.measuring.client import MeasuringClient
from kit.lsp.measuring.results import Measurement, MeasureRequest
from kit.lsp.projects import OpenProject, Projects
from kit.lsp.recipes import Recipe
from kit.lsp.view import View

T = TypeVar("T")

PAUSE = 0.4  # seconds without a key, before the work that can wait
DISK_POLL = 1.0  # seconds between looks at the files that the editor does not have open


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("beamkit", version("beamkit"))
        self.documents, self.projects = Documents({}), Projects()
        self.owners: dict[str, OpenProject] = {}  # of each open file, as last worked out
        self.allowed: dict[Recipe, object] = {}  # the steps and scene allowed after every edit
        self.is_measuring_on = True
        self._builder = ThreadPoolExecutor(1)
        self._problems: dict[Recipe, problems.Problems] = {}
        self._published: problems.Problems = {}
        self._requested: tuple[Recipe, int] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._collector = garbage.Collector()

    def begin(self) -> None:
        loop = asyncio.get_running_loop()
        self._measuring = MeasuringClient(
            lambda it: loop.call_soon_threadsafe(self._on_measurement, it)
        )
        self._spawn(self._watch_disk())

    # Questions

    async def ask(self, uri: str, question: Callable[[View], T]) -> T | None:
        """Answer a question about a file. If the file changes first, the editor is told so."""
        if uri not in self.documents:
            return None
        document = self.documents[uri]
        while self.documents.by_path.get(document.path) is document:
            with suppress(Cancelled):
                answer = await self._ask(document, self.documents, question)
                if self.documents.by_path.get(document.path) is document:
                    return answer
        raise JsonRpcException("the file has changed", types.LSPErrorCodes.ContentModified)

    async def _ask(
        self, document: Document, documents: Documents, question: Callable[[View], T]
    ) -> T:
        def is_cancelled() -> bool:
            return self.documents is not documents

        def answer() -> tuple[OpenProject, T]:
            if is_cancelled():
                raise Cancelled
            project = self.projects.of(document, documents, is_cancelled)
            view = View(document, documents, project, self.projects.roots, is_cancelled)
            return project, question(view)

        self.owners[document.uri], found = await self.on_builder(answer)
        return found

    async def on_builder(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._builder, work)

    # Changes

    def change_to(self, documents: Documents) -> None:
        self.documents = documents
        if self._requested:
            self._requested = None
            self._measuring.cancel()
        self._spawn(self._follow_change(documents))

    def refresh(self) -> None:
        """Call this after a change that is not in an open file."""
        self.change_to(Documents(self.documents.by_path, self.documents.encoding))

    async def _follow_change(self, documents: Documents) -> None:
        with suppress(Cancelled):
            await self._publish_problems(documents)
            self._refresh_views(with_hints=True)
            await self.on_builder(lambda: self._collector.collect(garbage.WHILE_TYPING))
            await asyncio.sleep(PAUSE)
            for document in list(documents.by_path.values())[:1]:
                await self._ask(document, documents, _prepare_names)
                await self._measure_next(documents)
                await self.on_builder(lambda: self._collector.collect(garbage.IN_A_PAUSE))

    async def _watch_disk(self) -> None:
        while True:
            await asyncio.sleep(DISK_POLL)
            if await self.on_builder(self.projects.look_at_disk):
                self.refresh()

    # Problems

    async def _publish_problems(self, documents: Documents) -> None:
        """The file that was changed last is published first, even if its problems are the same."""
        done: dict[Recipe, OpenProject] = {}

        def problems_of(view: View) -> problems.Problems | None:
            is_new = view.project.recipe not in done
            done[view.project.recipe] = view.project
            return problems.of_project(view) if is_new else None

        for number, document in enumerate(documents.by_path.values()):
            found = await self._ask(document, documents, problems_of)
            if self.documents is not documents:
                raise Cancelled
            if found is not None:
                self._problems[self.owners[document.uri].recipe] = found
                self._send_problems(None if number else document.uri)
        if self.documents is not documents:
            raise Cancelled
        self._problems = {key: found for key, found in self._problems.items() if key in done}
        self.owners = {uri: owner for uri, owner in self.owners.items() if uri in documents}
        self._send_problems(None)
        await self.on_builder(lambda: self.projects.keep_only(list(done.values())))

    def _send_problems(self, always: str | None) -> None:
        joined: problems.Problems = {always: []} if always else {}
        for recipe, found in self._problems.items():
            if any(each.recipe == recipe for each in self.owners.values()):
                for uri, own in found.items():
                    joined.setdefault(uri, []).extend([it for it in own if it not in joined[uri]])
        for uri in self._published | joined:
            if uri == always or joined.get(uri, []) != self._published.get(uri, []):
                number = self.documents[uri].version if uri in self.documents else None
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri, joined.get(uri, []), number)
                )
        self._published = joined

    def _refresh_views(self, *, with_hints: bool) -> None:
        """An edit in one file may change what is shown in another."""
        able = self.client_capabilities.workspace
        if with_hints and able and able.inlay_hint and able.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)
        if able and able.code_lens and able.code_lens.refresh_support:
            self.workspace_code_lens_refresh(None)

    # MeasuringClient

    def measure(
        self, project: OpenProject, *, is_allowed: bool, is_asked_for: bool = False
    ) -> None:
        self._requested = project.recipe, project.revision
        self._measuring.request(
            MeasureRequest(*self._requested, self.documents.buffers, is_allowed, is_asked_for)
        )

    async def _measure_next(self, documents: Documents) -> None:
        for document in documents.by_path.values() if self.is_measuring_on else ():
            project = await self._ask(document, documents, self._unmeasured)
            if project and not self._requested and self.documents is documents:
                is_allowed = self.allowed.get(project.recipe) == what_is_run(project)
                self.measure(project, is_allowed=is_allowed)

    def _unmeasured(self, view: View) -> OpenProject | None:
        project, found = view.project, view.project.measurement
        if project.recipe.is_standalone or not project.snapshot.is_valid:
            return None
        return (
            None if found and found.is_finished and found.revision == project.revision else project
        )

    def _on_measurement(self, found: Measurement) -> None:
        if project := self.projects.by_recipe.get(found.recipe):
            project.measurement = found.or_better(project.measurement)
        if found.is_finished and (found.recipe, found.revision) == self._requested:
            self._requested = None
        self._spawn(self._show_measurement(self.documents, found.is_finished))

    async def _show_measurement(self, documents: Documents, is_finished: bool) -> None:
        with suppress(Cancelled):
            await self._publish_problems(documents)
            self._refresh_views(with_hints=False)
            if is_finished:
                await self._measure_next(documents)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda done: done.cancelled() or done.result())  # logs any error


def what_is_run(project: OpenProject) -> list[str]:
    scene = project.snapshot.settings and project.snapshot.settings.scene
    return [*map(str, project.snapshot.commands), *([f"scenes/{scene}.py"] if scene else [])]


def _prepare_names(view: View) -> None:
    """Build the index now, so that completion need not wait for it."""
    for names in view.names:
        _ = names.index.entries
    view.project.ready_names = view.names
