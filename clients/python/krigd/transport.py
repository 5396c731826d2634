"""HTTP, errors and retries."""

import http.client
import json
import logging
import os
import random
import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

log = logging.getLogger("krigd")

CONNECT_SECONDS = 10
FIRST_PAUSE, LONGEST_PAUSE = 0.05, 5.0


class KrigdError(Exception):
    """The base of every error here."""


class Unreachable(KrigdError):
    """The daemon stayed away, or out of order, for longer than the client's patience."""


class Refused(KrigdError):
    """The daemon said no, and changed nothing. `code` is stable; `field` is the place at fault."""

    def __init__(self, detail: str, status: int = 0, code: str = "", field: str | None = None):
        super().__init__(detail)
        self.status, self.code, self.field = status, code, field


class Ended(Refused):
    """The study has no more trials to hand out: its budget is spent, or its space exhausted."""


class Busy(Refused):
    """The study has no trial to hand out now, but may have later."""


def pauses() -> Iterator[float]:
    """Growing, and scattered so that workers do not all return at once."""
    scatter, pause = random.SystemRandom(), FIRST_PAUSE  # leaves the user's seeded stream alone
    while True:
        yield pause * scatter.uniform(0.5, 1)
        pause = min(1.5 * pause, LONGEST_PAUSE)


def _plain(value: Any) -> Any:
    """Lets the scalars and arrays of NumPy and PyTorch through."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"{value!r} cannot be sent as JSON")


def encode(value: Any) -> bytes:
    return json.dumps(value, default=_plain).encode()


def _error_of(status: int, body: bytes) -> KrigdError:
    try:
        problem = json.loads(body)
        detail, code = problem["detail"], problem["code"]
    except (ValueError, KeyError, TypeError):
        problem, detail, code = {}, f"the answer is {status}, and not as krigd would give it", ""
    if status >= 500:
        return Unreachable(detail)
    ended = code in ("budget_spent", "space_exhausted")
    kind = Busy if status == 429 else Ended if ended else Refused
    return kind(detail, status, code, problem.get("field"))


def _token_from_environment() -> str | None:
    path = os.environ.get("KRIGD_TOKEN_FILE")
    return os.environ.get("KRIGD_TOKEN") or (Path(path).read_text() if path else None)


@dataclass(frozen=True)
class Transport:
    """Holds no connection, so threads may share it and it can be pickled."""

    url: str
    token: str | None = field(repr=False)
    ca_file: str | None
    patience: float

    @classmethod
    def find(
        cls, url: str | None, token: str | None, ca_file: str | None, patience: float
    ) -> "Transport":
        url = url or os.environ.get("KRIGD_URL") or "127.0.0.1:8951"
        url = (url if "://" in url else f"http://{url}").rstrip("/")
        if urlsplit(url).scheme not in ("http", "https"):
            raise ValueError(f"the daemon's URL must start with http:// or https://, not {url!r}")
        token = token or _token_from_environment()
        if token and len(token.split()) != 1:
            raise ValueError("the token must be one word")
        ca_file = ca_file or os.environ.get("KRIGD_CA_FILE") or None
        return cls(url, token and token.strip(), ca_file, patience)

    def send(self, method: str, path: str, body: Any = None) -> bytes:
        """Sends bytes as they are and anything else as JSON. The request must be safe to repeat."""
        if body is not None and not isinstance(body, bytes):
            body = encode(body)
        deadline, delays, warned = time.monotonic() + self.patience, pauses(), False
        while True:
            try:
                return self._send_once(method, path, body)
            except Unreachable as error:
                if time.monotonic() >= deadline:
                    raise
                if not warned:
                    log.warning("waiting for krigd: %s", error)
                    warned = True
            time.sleep(next(delays))

    def _connect(self) -> http.client.HTTPConnection:
        parts = urlsplit(self.url)
        if parts.scheme == "http":
            return http.client.HTTPConnection(parts.netloc, timeout=CONNECT_SECONDS)
        context = ssl.create_default_context(cafile=self.ca_file)
        return http.client.HTTPSConnection(parts.netloc, timeout=CONNECT_SECONDS, context=context)

    def _send_once(self, method: str, path: str, body: bytes | None) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        with closing(self._connect()) as connection:
            try:
                connection.connect()
                _wait_while_alive(connection.sock)
                # A daemon that refuses a large body hangs up, but its answer can still be read.
                with suppress(BrokenPipeError, ConnectionResetError):
                    connection.request(method, urlsplit(self.url).path + path, body, headers)
                response = connection.getresponse()
                reply = response.read()
            except ssl.SSLCertVerificationError as error:
                raise KrigdError(f"cannot trust {self.url}; set KRIGD_CA_FILE: {error}") from error
            except (OSError, http.client.HTTPException) as error:
                raise Unreachable(f"cannot reach {self.url}: {error}") from error
        if response.status >= 300:
            raise _error_of(response.status, reply)
        return reply


def _wait_while_alive(connection: socket.socket) -> None:
    """An ask may rightly take minutes, so only a peer that is gone ends the wait."""
    connection.settimeout(None)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option in ("TCP_KEEPIDLE", "TCP_KEEPINTVL"):
        if hasattr(socket, option):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), CONNECT_SECONDS)
