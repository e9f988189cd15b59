"""One request to the gateway, with its errors as sched's own."""

import json
import os
from collections.abc import Mapping, Sequence
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from sched_core.model import errors
from sched_core.model.delivery import Attachment
from sched_core.model.errors import BadInput, SchedError, TooLarge, Unavailable

LONGEST_PATH_BYTES = 32 * 1024  # a whole sentence in Chinese, percent-encoded
_CONNECT_SECONDS = 5
_REPLY_SECONDS = 60
_ERRORS = {
    error.http_status: error
    for error in (
        *(errors.BadInput, errors.Unauthorized, errors.Forbidden, errors.NotFound),
        *(errors.Conflict, errors.TooLarge, errors.Unavailable),
    )
}


class Unreachable(Unavailable):
    """No connection was made, so nothing has happened."""


class ReplyLost(Unavailable):
    """The request left, and may have been carried out."""


class Body(NamedTuple):
    content_type: str
    content: bytes


def json_body(fields: Mapping[str, Any]) -> Body:
    # A lone surrogate becomes its JSON escape, for the gateway to refuse by name.
    return Body(
        "application/json",
        json.dumps(fields, ensure_ascii=False, default=str).encode(errors="backslashreplace"),
    )


def multipart_body(fields: Sequence[tuple[str, str]], files: Sequence[Attachment]) -> Body:
    boundary = os.urandom(16).hex()
    parts = [
        *((f'name="{name}"', value.encode(errors="surrogateescape")) for name, value in fields),
        *(
            (f"name=\"file\"; filename*=UTF-8''{quote(file.name, safe='', errors='replace')}", file.content)
            for file in files
        ),
    ]
    pieces = []
    for disposition, content in parts:
        pieces += [
            f"--{boundary}\r\nContent-Disposition: form-data; {disposition}\r\n\r\n".encode(),
            content,
            b"\r\n",
        ]
    return Body(f"multipart/form-data; boundary={boundary}", b"".join([*pieces, f"--{boundary}--\r\n".encode()]))


class GatewayClient:
    def __init__(self, url: str, token: str | None, language: str = "en") -> None:
        try:
            self._url = urlsplit(url)
            is_usable = self._url.scheme in ("http", "https") and self._url.hostname and self._url.port != 0
        except ValueError:
            is_usable = False
        if not is_usable:
            raise BadInput("The gateway's URL is not usable; write it like http://127.0.0.1:17391.")
        if token and not (token.isascii() and token.isprintable()):
            raise BadInput("The gateway's token holds characters that no token has; copy it again.")
        self.name = f"{self._url.scheme}://{self._url.netloc.rpartition('@')[2]}"
        self._headers = {"Accept-Language": language} | ({"Authorization": f"Bearer {token}"} if token else {})

    def call(
        self,
        method: str,
        *segments: object,
        query: Mapping[str, object] = {},
        body: Body | None = None,
        patience: float = _REPLY_SECONDS,
    ) -> Any:
        """`segments` follow `/api/`. Returns the reply's JSON, unless that is an error."""
        path = "/".join(
            [
                self._url.path.rstrip("/"),
                "api",
                *(quote(str(each), safe="", errors="replace") for each in segments),
            ]
        )
        if given := {name: value for name, value in query.items() if value is not None}:
            path += "?" + urlencode(given, errors="replace")
        if len(path) > LONGEST_PATH_BYTES:
            raise TooLarge(f"The id or phrase is over the limit of {LONGEST_PATH_BYTES:,} bytes in a URL; shorten it.")
        status, content = self._exchange(method, path, body, patience)
        try:
            reply = json.loads(content)
        except ValueError:
            reply = None
        if isinstance(reply, dict) and status >= 400 and "deliveries" not in reply:
            raise _ERRORS.get(status, SchedError)(reply.get("error") or f"{self.name} answered HTTP {status}.")
        if not isinstance(reply, dict):
            raise SchedError(f"{self.name} answered HTTP {status}, and not as sched does; check the URL.")
        return reply

    def _exchange(self, method: str, path: str, body: Body | None, patience: float) -> tuple[int, bytes]:
        kind = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
        connection = kind(self._url.hostname or "", self._url.port, timeout=_CONNECT_SECONDS)
        try:
            try:
                connection.connect()
            except (OSError, UnicodeError) as error:
                raise Unreachable(
                    f"Cannot reach the gateway at {self.name} ({error}); check that its daemon runs."
                ) from None
            connection.sock.settimeout(patience)
            headers = self._headers | ({"Content-Type": body.content_type} if body else {})
            connection.request(method, path, body and body.content, headers)
            response = connection.getresponse()
            return response.status, response.read()
        except (OSError, HTTPException) as error:
            raise ReplyLost(
                f"The gateway at {self.name} gave no reply ({error}), and may have acted all the same; "
                "look before you repeat this."
            ) from None
        finally:
            connection.close()
