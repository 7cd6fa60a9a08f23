"""One tab's WebSockets. A tab that falls behind misses messages, and holds nobody up."""

import asyncio
import json
from contextlib import suppress

from aiohttp import WSMsgType, web

from kit.live.emulator_thread import EmulatorThread
from kit.live.latest_messages import PICTURE, LatestMessages, Message, encoded
from kit.live.sound_stream import Listener, SoundStream
from kit.live.web.picture_sender import PictureSender
from kit.live.web.waker import Waker


async def serve_sound(connection: web.WebSocketResponse, stream: SoundStream, waker: Waker) -> None:
    """Sound cannot skip, so it has a queue, and its own socket where no picture holds it up."""

    async def send(listener: Listener) -> None:
        with suppress(ConnectionError):
            async for _ in waker.wakings():
                while listener.queue:
                    await connection.send_bytes(listener.queue.popleft())

    with stream.listening() as listener:
        sending = asyncio.create_task(send(listener))
        try:
            async for request in connection:
                listener.wants_scopes = request.data == "scopes"
        finally:
            sending.cancel()


class Tab:
    def __init__(
        self,
        connection: web.WebSocketResponse,
        messages: LatestMessages,
        emulator: EmulatorThread,
        waker: Waker,
    ) -> None:
        self._connection, self._messages, self._emulator = connection, messages, emulator
        self._waker = waker
        self._read: dict[str, Message] = {}
        self._pictures = PictureSender()
        self._error_text: str | None = None

    async def serve(self) -> None:
        sending = asyncio.create_task(self._send())
        try:
            with self._messages.reading(self._waker.wake):
                self._emulator.submit({"do": "look"}, self._on_error)
                async for message in self._connection:
                    if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                        self._receive(message.data)
        finally:
            sending.cancel()
            self._emulator.submit({"do": "keys", "held": []}, self._on_error)

    def _on_error(self, text: str) -> None:
        self._error_text = text
        self._waker.wake()

    def _receive(self, data: str | bytes) -> None:
        try:
            request = json.loads(data)
        except (ValueError, RecursionError):
            self._on_error("a request must be JSON")
            return
        if request == {"do": "drawn"}:
            if self._pictures.is_full:  # one may have been held back
                self._waker.wake()
            self._pictures.note_drawn()
        else:
            self._emulator.submit(request, self._on_error)

    async def _send(self) -> None:
        with suppress(ConnectionError):
            async for _ in self._waker.wakings():
                if error_text := self._error_text:
                    self._error_text = None
                    await self._connection.send_str(encoded("refusal", {"text": error_text}))
                for topic, message in self._messages.unread(self._read):
                    if topic != PICTURE or not self._pictures.is_full:
                        await self._deliver(topic, message)

    async def _deliver(self, topic: str, message: Message) -> None:
        self._read[topic] = message
        if isinstance(message, str):
            await self._connection.send_str(message)
        else:
            await self._connection.send_bytes(self._pictures.message(message))
