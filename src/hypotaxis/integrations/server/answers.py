"""Doing a request's work off the event loop, and sending its warnings along with its answer."""

import asyncio
import json
import threading
from collections.abc import Callable
from concurrent.futures import Executor

from fastapi import Request, Response

from hypotaxis.errors import collected_warnings, warn
from hypotaxis.formats.json_text import dump_json
from hypotaxis.progress import Report

WARNINGS_HEADER = "Hypotaxis-Warnings"
ABANDONED = 499
"""The status of an answer that nobody will get."""
# By default nginx gives up on an answer whose headers pass 4 kB.
_HEADER_BYTES = 3000
_LONGEST_WARNING = 300
_POLL_SECONDS = 0.2


class _AbandonedError(Exception):
    """The client has gone, so nobody waits for the work."""


def json_answer(value: object, status: int = 200) -> Response:
    return Response(dump_json(value), status, media_type="application/json")


def text_answer(text: str, media_type: str) -> Response:
    content = text.encode("utf-8", "replace")
    return Response(content, media_type=media_type, headers={"X-Content-Type-Options": "nosniff"})


async def answer(pool: Executor, request: Request, work: Callable[[Report], Response]) -> Response:
    """The work must pass the report on to the parser, which is how it is stopped when the client goes."""
    has_gone = threading.Event()

    def report(done: float, total: float) -> None:
        if has_gone.is_set():
            raise _AbandonedError

    def respond() -> Response:
        try:
            report(0, 0)
            with collected_warnings() as collected:
                response = work(report)
        except _AbandonedError:
            return Response(status_code=ABANDONED)
        if messages := list(dict.fromkeys(collected)):
            response.headers[WARNINGS_HEADER] = warnings_header(messages)
        for message in messages:
            warn(message)
        return response

    pending = asyncio.wrap_future(pool.submit(respond))
    while not (await asyncio.wait([pending], timeout=_POLL_SECONDS))[0]:
        if await request.is_disconnected():
            has_gone.set()
    return pending.result()


def warnings_header(messages: list[str]) -> str:
    """A JSON array in printable ASCII, so that no id or label in a warning can end the header."""
    kept: list[str] = []
    for message in messages:
        short = message if len(message) <= _LONGEST_WARNING else f"{message[:40]}…{message[-200:]}"
        if len(json.dumps([*kept, short])) > _HEADER_BYTES:
            kept.append(f"{len(messages) - len(kept)} more are in the server's log.")
            break
        kept.append(short)
    return json.dumps(kept)
