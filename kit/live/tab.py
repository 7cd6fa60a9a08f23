"""One tab's WebSocket. A tab that falls behind misses messages, and holds nobody up."""

import asyncio
import json
from contextlib import suppress

from aiohttp import WSMsgType, web

from kit.live.board import PICTURE, Board, Message, encoded
from kit.live.player import Player

PICTURES_IN_FLIGHT = 4  # more would only wait in buffers, and be late when they were shown


class Tab:
    def __init__(self, connection: web.WebSocketResponse, board: Board, player: Player) -> None:
        self._connection, self._board, self._player = connection, board, player
        self._loop = asyncio.get_running_loop()
        self._news = asyncio.Event()
        self._read: dict[str, Message] = {}
        self._in_flight = 0
        self._complaint: str | None = None

    async def serve(self) -> None:
        sending = asyncio.create_task(self._send())
        try:
            with self._board.reading(self._wake):
                self._news.set()
                self._player.ask({"do": "look"}, self._complain)
                async for message in self._connection:
                    if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                        self._receive(message.data)
        finally:
            sending.cancel()
            self._player.ask({"do": "keys", "held": []}, self._complain)

    def _wake(self) -> None:
        self._loop.call_soon_threadsafe(self._news.set)

    def _complain(self, text: str) -> None:
        self._complaint = text
        self._wake()

    def _receive(self, data: str | bytes) -> None:
        try:
            request = json.loads(data)
        except (ValueError, RecursionError):
            self._complain("a request must be JSON")
            return
        if request == {"do": "drawn"}:
            self._in_flight = max(0, self._in_flight - 1)
            self._news.set()
        else:
            self._player.ask(request, self._complain)

    async def _send(self) -> None:
        with suppress(ConnectionError):
            while await self._news.wait():
                self._news.clear()
                if complaint := self._complaint:
                    self._complaint = None
                    await self._connection.send_str(encoded("complaint", {"text": complaint}))
                for topic, message in self._board.unread(self._read):
                    if topic != PICTURE or self._in_flight < PICTURES_IN_FLIGHT:
                        await self._deliver(topic, message)

    async def _deliver(self, topic: str, message: Message) -> None:
        self._read[topic] = message
        if isinstance(message, bytes):
            self._in_flight += 1
            await self._connection.send_bytes(message)
        else:
            await self._connection.send_str(message)
