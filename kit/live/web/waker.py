"""Lets other threads wake the server's tasks."""

import asyncio
from collections.abc import AsyncIterator


class Waker:
    """One call wakes every task, since each call may make the caller give up the GIL."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._news = asyncio.Event()

    def wake(self) -> None:
        """From any thread."""
        self._loop.call_soon_threadsafe(self._announce)

    async def wakings(self) -> AsyncIterator[None]:
        """Yields once at first, and then whenever `wake` has been called since the last time."""
        while True:
            news = self._news
            yield
            await news.wait()

    def _announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
