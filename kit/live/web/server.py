"""Serves the page's own files and its WebSockets, on loopback, to whoever has the token."""

import asyncio
import logging
import secrets
import socket
import threading
from importlib import resources
from pathlib import PurePath

from aiohttp import web
from aiohttp.typedefs import Handler

from kit.live.emulator_thread import EmulatorThread
from kit.live.latest_messages import LatestMessages
from kit.live.web.browser_tab import Tab, serve_sound
from kit.live.web.waker import Waker

LOOPBACK = "127.0.0.1"
LONGEST_MESSAGE = 1 << 16
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'"
HEADERS = {
    "Referrer-Policy": "no-referrer",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Server:
    def __init__(
        self, messages: LatestMessages, emulator: EmulatorThread, port: int, is_for_editor: bool
    ) -> None:
        """Starts listening on `port`, or on any free port if that one is taken."""
        self._messages, self._emulator = messages, emulator
        # An editor shows the page in a frame.
        policy = POLICY if is_for_editor else f"{POLICY}; frame-ancestors 'none'"
        self._headers = HEADERS | {"Content-Security-Policy": policy}
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError:
            self._socket = socket.create_server((LOOPBACK, 0))
        self.port: int = self._socket.getsockname()[1]
        self._token = secrets.token_urlsafe(16)
        self.address = f"http://{LOOPBACK}:{self.port}/{self._token}/"
        # Source reaches the page through the socket, so no request ever names a file on disk.
        folders = resources.files("kit.live") / "static", resources.files("kit.reports") / "styles"
        files = (each for folder in folders for each in folder.iterdir())
        self._files = {each.name: each for each in files if PurePath(each.name).suffix in TYPES}

    def start(self) -> None:
        threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True).start()

    async def _serve(self) -> None:
        self._waker = Waker()
        application = web.Application(middlewares=[self._guard])
        application.router.add_get("/{token}/socket", self._connect)
        application.router.add_get("/{token}/sound", self._connect_sound)
        application.router.add_get("/{token}/{name:[^/]*}", self._file)
        application.router.add_get("/{token}", self._add_slash)
        # A malformed request gets its 400, and is no business of the terminal's.
        logging.getLogger("aiohttp").addHandler(logging.NullHandler())
        runner = web.AppRunner(application, access_log=None)
        await runner.setup()
        await web.SockSite(runner, self._socket).start()
        await asyncio.Event().wait()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Any site can make a browser send a request here, even under the site's own host name."""
        host = request.headers.get("Host")
        if host not in (f"{LOOPBACK}:{self.port}", f"localhost:{self.port}"):
            raise web.HTTPForbidden(text="Wrong host. Use the address that kit watch printed.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text="Wrong origin. Only the live page itself may ask.")
        token = request.path.removeprefix("/").partition("/")[0]
        if not (token.isascii() and secrets.compare_digest(token, self._token)):
            raise web.HTTPForbidden(text="Wrong token. Use the address that kit watch printed.")
        return await handler(request)

    async def _add_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"/{self._token}/")

    async def _file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        if name not in self._files:
            raise web.HTTPNotFound
        body, kind = self._files[name].read_bytes(), TYPES[PurePath(name).suffix]
        return web.Response(body=body, content_type=kind, charset="utf-8", headers=self._headers)

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        connection = await _accept(request)
        await Tab(connection, self._messages, self._emulator, self._waker).serve()
        return connection

    async def _connect_sound(self, request: web.Request) -> web.WebSocketResponse:
        connection = await _accept(request)
        await serve_sound(connection, self._emulator.sound, self._waker)
        return connection


async def _accept(request: web.Request) -> web.WebSocketResponse:
    connection = web.WebSocketResponse(compress=False, max_msg_size=LONGEST_MESSAGE)
    await connection.prepare(request)
    return connection
