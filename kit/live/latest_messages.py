"""The messages for the page. Only the latest on each topic is kept, so nothing queues."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from kit.live.pictures import Picture

Json = dict[str, Any]
Message = str | Picture

PICTURE = "picture"


class LatestMessages:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._messages: dict[str, Message] = {}
        self._readers: list[Callable[[], None]] = []

    @property
    def has_readers(self) -> bool:
        return bool(self._readers)

    def post(self, topic: str, content: Json | Picture) -> None:
        """Replace a topic's message, from any thread. It never waits for a reader."""
        message = content if isinstance(content, Picture) else encoded(topic, content)
        with self._lock:
            self._messages.pop(topic, None)  # so that topics are in the order of their latest news
            self._messages[topic] = message
            wakers = set(self._readers)
        for wake in wakers:
            wake()

    def unread(self, read: dict[str, Message]) -> list[tuple[str, Message]]:
        """The messages that are newer than `read`, which has a reader's last on each topic."""
        with self._lock:
            return [item for item in self._messages.items() if read.get(item[0]) is not item[1]]

    @contextmanager
    def reading(self, wake: Callable[[], None]) -> Iterator[None]:
        with self._lock:
            self._readers.append(wake)
        try:
            yield
        finally:
            with self._lock:
                self._readers.remove(wake)


def encoded(topic: str, content: Json) -> str:
    return json.dumps({"topic": topic, **content}, separators=(",", ":"))
