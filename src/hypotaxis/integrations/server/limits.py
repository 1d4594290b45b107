"""Turning away requests that are too large or too many, before their bodies are read."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class Admission:
    def __init__(self, app: ASGIApp, max_bytes: int, max_requests: int) -> None:
        self.app, self.max_bytes, self.max_requests = app, max_bytes, max_requests
        self.in_hand = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            await self.app(scope, receive, send)
            return
        too_large = f"the body is over the limit of {self.max_bytes:,} bytes. Send less at a time."
        received = 0

        async def counting() -> Message:
            """A chunked body declares no length."""
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self.max_bytes:
                raise HTTPException(413, too_large)
            return message

        if int(Headers(scope=scope).get("content-length", 0)) > self.max_bytes:
            await JSONResponse({"detail": too_large}, 413)(scope, receive, send)
        elif self.in_hand >= self.max_requests:
            busy = JSONResponse(
                {"detail": "the queue is full. Try again shortly."}, 503, {"Retry-After": "1"}
            )
            await busy(scope, receive, send)
        else:
            self.in_hand += 1
            try:
                await self.app(scope, counting, send)
            finally:
                self.in_hand -= 1
