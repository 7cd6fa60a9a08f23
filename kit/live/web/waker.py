"""Lets other threads wake the server's tasks."""

import asyncio
from collections.abc import AsyncIterator


class Waker:
    """One call wakes them all, since each call may cost the caller its turn on the CPU."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._news = asyncio.Event()

    def wake(self) -> None:
        """From any thread."""
        self._loop.call_soon_threadsafe(self._announce)

    async def wakings(self) -> AsyncIterator[None]:
        """Once at first, and then whenever there has been a `wake` since the last time."""
        while True:
            news = self._news
            yield
            await news.wait()

    def _announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
