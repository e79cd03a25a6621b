"""The socket to the adapter: a JSON object on each line, in turns."""

from __future__ import annotations

import json
import os
from typing import IO, Any

Message = dict[str, Any]


class Refusal(Exception):
    """An error whose text is complete, with no class before it."""


class Link:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def receive(self) -> Message:
        line = self._stream.readline()
        if not line:
            os._exit(0)
        return json.loads(line)

    def send(self, **message: Any) -> None:
        data = memoryview(json.dumps(message).encode() + b"\n")
        while data:
            data = data[os.write(self._stream.fileno(), data) :]

    def ask(self, **request: Any) -> Message:
        """Have the adapter do something, in the middle of one of its own requests."""
        self.send(**request)
        answer = self.receive()
        if answer.get("error"):
            raise Refusal(answer["error"])
        return answer
