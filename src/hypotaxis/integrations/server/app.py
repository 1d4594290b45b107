"""The routes. Each gives what the command of the same name gives."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse

import hypotaxis
from hypotaxis.api import uses
from hypotaxis.api.io import dumps
from hypotaxis.api.parser import Parser
from hypotaxis.document import Document
from hypotaxis.errors import HypotaxisError
from hypotaxis.formats.json_document import to_dict
from hypotaxis.formats.json_text import dump_json
from hypotaxis.integrations.server.bodies import ChunkBody, ParseBody, SummaryBody, Texts
from hypotaxis.integrations.server.limits import Admission

_MEDIA_TYPES = {
    "html": "text/html",
    "svg": "image/svg+xml",
    "rs3": "application/xml",
    "rs4": "application/xml",
}


def _json(value: object, status: int = 200) -> Response:
    return Response(dump_json(value), status, media_type="application/json")


def create_app(parser: Parser, *, workers: int, max_bytes: int, max_requests: int) -> FastAPI:
    # The pages that FastAPI would add load their scripts from other hosts.
    app = FastAPI(title="Hypotaxis", version=hypotaxis.__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Admission, max_bytes=max_bytes, max_requests=max_requests)
    pool = ThreadPoolExecutor(workers)
    home = Path(__file__).with_name("home.html").read_text(encoding="utf-8")

    async def answer(
        body: Texts, work: Callable[[Document], object], media_type: str | None = None
    ) -> Response:
        """The work runs off the event loop, which stays free for /health."""

        def respond() -> Response:
            results = [work(document) for document in body.documents()]
            if body.texts is None and media_type:
                text = str(results[0]).encode("utf-8", "replace")
                return Response(text, media_type=media_type, headers={"X-Content-Type-Options": "nosniff"})
            return _json(results[0] if body.texts is None else results)

        return await asyncio.wrap_future(pool.submit(respond))

    @app.exception_handler(HypotaxisError)
    async def explain(request: Request, error: HypotaxisError) -> Response:
        return _json({"detail": str(error)}, 422)

    @app.exception_handler(RequestValidationError)
    async def explain_body(request: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        return _json(
            {"detail": f"{place}: {problem['msg']}. Send application/json as /openapi.json describes."}, 422
        )

    @app.post("/parse")
    async def parse(body: ParseBody) -> Response:
        """The document of JSON format 1, or its text in the format `to`."""

        def work(document: Document) -> object:
            parsed = parser.parse(document, keep=body.keep, units=body.units, only=body.only)
            return to_dict(parsed) if body.to == "json" else dumps(parsed, body.to)

        return await answer(
            body, work, None if body.to == "json" else _MEDIA_TYPES.get(body.to, "text/plain")
        )

    @app.post("/chunk")
    async def chunk(body: ChunkBody) -> Response:
        """A list of chunks, each with `id`, `spans` and `text`."""

        def work(document: Document) -> object:
            return [
                part.to_dict()
                for part in uses.chunk(document, body.max_words, context=body.context, parser=parser)
            ]

        return await answer(body, work)

    @app.post("/summarize")
    async def summarize(body: SummaryBody) -> Response:
        """A summary with `id`, `spans` and `text`, or null for an empty text."""

        def work(document: Document) -> object:
            summary = uses.summarize(document, body.max_words, parser=parser)
            return summary and summary.to_dict()

        return await answer(body, work)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": hypotaxis.__version__}

    @app.get("/", response_class=HTMLResponse)
    async def index() -> str:
        """A page where one pastes a text and gets the viewer."""
        return home

    return app
