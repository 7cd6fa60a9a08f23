"""Requests, responses and events, each as JSON after a header with its length."""

import itertools
import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from http.client import parse_headers
from io import BufferedIOBase
from typing import Any, NamedTuple

from kit.errors import UsageError

Json = dict[str, Any]

LONGEST_MESSAGE = 1 << 22


class Request(NamedTuple):
    number: int
    command: str
    arguments: Json


class Connection:
    """Any thread may send."""

    def __init__(self, incoming: BufferedIOBase, outgoing: BufferedIOBase) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._numbers, self._lock = itertools.count(1), threading.Lock()

    def requests(self) -> Iterator[Request]:
        """Each request, until the editor closes its end."""
        while length := parse_headers(self._incoming).get("Content-Length"):
            if not length.isdecimal() or int(length) > LONGEST_MESSAGE:
                raise UsageError(f"a message may have at most {LONGEST_MESSAGE:,} bytes")
            try:
                message = json.loads(self._incoming.read(int(length)))
            except (ValueError, RecursionError):
                raise UsageError("the editor sent a message that is not JSON") from None
            match message:
                case {"type": "request", "seq": int(number), "command": str(command)}:
                    yield Request(number, command, message.get("arguments") or {})

    def respond(self, request: Request, body: Json | None = None) -> None:
        self._send_response(request, {"success": True, "body": body or {}})

    def refuse(self, request: Request, message: str) -> None:
        self._send_response(request, {"success": False, "message": message, "body": {}})

    def send_event(self, event: str, **body: Any) -> None:
        self._send({"type": "event", "event": event, "body": body})

    def _send_response(self, request: Request, outcome: Json) -> None:
        own = {"type": "response", "request_seq": request.number, "command": request.command}
        self._send(own | outcome)

    def _send(self, message: Json) -> None:
        with self._lock, suppress(OSError):  # the editor has gone, so `requests` ends too
            data = json.dumps({"seq": next(self._numbers), **message}).encode()
            self._outgoing.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
            self._outgoing.flush()
