"""How the server talks to the processes that it starts."""

import pickle
import socket
from typing import Any


class Link:
    """Objects over a socket that only the two processes hold."""

    def __init__(self, end: socket.socket) -> None:
        self._end = end
        self._incoming = end.makefile("rb")

    def send(self, message: object) -> None:
        self._end.sendall(pickle.dumps(message))

    def receive(self, timeout_s: float | None = None) -> Any:
        self._end.settimeout(timeout_s)
        return pickle.load(self._incoming)

    def close(self) -> None:
        self._incoming.close()
        self._end.close()
