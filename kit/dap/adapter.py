"""Serves an editor from `launch` to `disconnect`.

Like `kit watch`, it builds on every save and serves the live page.
"""

import os
import queue
import threading
from contextlib import closing
from typing import cast

from beamkit_asm.errors import KitError
from kit.dap.connection import Connection, Json, Request
from kit.dap.debug_session import DebugSession
from kit.dap.sources import Sources
from kit.errors import UsageError, diagnostics_of, reading
from kit.live.emulator_thread import PageOptions
from kit.live.page import LivePage
from kit.live.play.controls import Controls
from kit.project.settings import Options
from kit.watch.session import Rebuilt, Session

CAPABILITIES = dict.fromkeys(
    """supportsConfigurationDoneRequest supportsConditionalBreakpoints
    supportsHitConditionalBreakpoints supportsLogPoints supportsFunctionBreakpoints
    supportsInstructionBreakpoints supportsDataBreakpoints supportsDataBreakpointBytes
    supportsStepBack supportsSteppingGranularity supportsRestartRequest supportsEvaluateForHovers
    supportsSetVariable supportsSetExpression supportsReadMemoryRequest supportsWriteMemoryRequest
    supportsDisassembleRequest supportsExceptionInfoRequest""".split(),
    True,
)


class Adapter:
    """Only the main thread can run a build's steps, so a second thread reads the requests."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._sources = connection, Sources()
        self._launches: queue.Queue[Request | None] = queue.Queue()
        self._builder: Session | None = None
        self._page: LivePage | None = None
        self._session: DebugSession | None = None
        self._launch: Request | None = None
        self._is_over = False
        self._failure: KitError | None = None

    def serve(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        while launch := self._launches.get():
            try:
                self._watch(launch)
            except KitError as error:
                self._connection.refuse(launch, "\n".join(map(str, diagnostics_of(error))))
        if self._failure:
            raise self._failure

    def _listen(self) -> None:
        try:
            for request in self._connection.requests():
                if request.command == "disconnect":
                    self._connection.respond(request)
                    break
                self._receive(request)
        except KitError as error:
            self._failure = error
        finally:
            self._is_over = True
            self._launches.put(None)
            if self._builder:
                self._builder.wake()

    def _receive(self, request: Request) -> None:
        if request.command == "initialize":
            self._sources.first_line = request.arguments.get("linesStartAt1", True)
            self._sources.first_column = request.arguments.get("columnsStartAt1", True)
            self._connection.respond(request, CAPABILITIES)
        elif request.command == "launch" and not self._session:
            self._launches.put(request)
        elif self._page and self._session:
            self._pass_on(request, self._page, self._session)
        else:
            self._connection.refuse(request, "no program has been launched")

    def _pass_on(self, request: Request, page: LivePage, session: DebugSession) -> None:
        def refuse(message: str) -> None:
            self._connection.refuse(request, message)

        def begin(controls: Controls) -> None:
            assert self._launch
            self._connection.respond(request)
            session.is_configured = True
            controls.is_paused = bool(self._launch.arguments.get("stopOnEntry"))
            session.expect_stop("entry" if controls.is_paused else "pause")
            if request.command == "restart" and not controls.is_paused:
                self._connection.send_event("continued", threadId=1, allThreadsContinued=True)

        if request.command == "pause":  # which also ends a long search backwards
            page.submit({"do": "cancel"}, refuse)
        if request.command == "restart":
            page.submit(lambda controls: setattr(session, "is_configured", False), refuse)
            page.submit({"do": "restart paused"}, refuse)
        is_beginning = request.command in ("configurationDone", "restart")
        page.submit(begin if is_beginning else lambda controls: session.handle(request), refuse)

    def _watch(self, launch: Request) -> None:
        self._launch, builder = launch, _builder_for(launch.arguments)
        self._builder = builder
        page_options = PageOptions(None, True, builder.choose_scene, on_change=self._on_change)
        page = self._page = LivePage(0, page_options)
        with page.always_running(), closing(builder.events()) as events:
            for event in events:
                if self._is_over:
                    return
                page.show(event)
                if isinstance(event, Rebuilt):
                    self._show_build(event, page, launch)

    def _show_build(self, event: Rebuilt, page: LivePage, launch: Request) -> None:
        text = "\n".join(map(str, event.errors))
        if event.number > 1:
            self._connection.send_event("output", output=f"{text or 'Built again.'}\n")
            return

        def begin(controls: Controls) -> None:
            self._connection.respond(launch)
            self._connection.send_event(
                "output", output=f"Screen and keyboard: {page.server.address}\n"
            )
            self._connection.send_event("page", url=page.server.address)
            self._connection.send_event("initialized")

        page.submit(begin, lambda message: self._connection.refuse(launch, text or message))

    def _on_change(self, controls: Controls) -> None:
        if not self._session:
            controls.is_paused = True  # until the editor has set its breakpoints
            self._session = DebugSession(self._connection, controls, self._sources)
        self._session.report_changes()


def _builder_for(arguments: Json) -> Session:
    target = arguments.get("target") or []
    targets = [target] if isinstance(target, str) else target
    if not (isinstance(targets, list) and all(isinstance(each, str) for each in targets)):
        raise UsageError("`target` is a folder, a file, a list of files or a sample's name")
    with reading():
        os.chdir(str(arguments.get("cwd") or "."))
    options = {key: arguments[key] for key in arguments.keys() & Options.__optional_keys__}
    return Session(targets, cast(Options, options), with_tests=False)
