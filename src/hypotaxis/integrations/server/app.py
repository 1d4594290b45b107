"""The routes. Each gives what the command of the same name gives."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader
from starlette.requests import ClientDisconnect
from tokenizers import Tokenizer

import hypotaxis
from hypotaxis.api import uses
from hypotaxis.api.io import dumps
from hypotaxis.api.parser import Parser
from hypotaxis.document import Document
from hypotaxis.errors import HypotaxisError, UsageError
from hypotaxis.formats.json_document import to_dict
from hypotaxis.formats.json_text import dump_json
from hypotaxis.integrations.server.answers import ABANDONED, answer, json_answer, text_answer
from hypotaxis.integrations.server.bodies import ChunkBody, ParseBody, SummaryBody, Texts, Upload
from hypotaxis.integrations.server.description import FILE_BODY, responses
from hypotaxis.integrations.server.limits import Admission
from hypotaxis.progress import Report
from hypotaxis.uses.chunks import find_chunks
from hypotaxis.views.page import html_page

# Each chunk repeats the id, the meta and its headings, so a small request could ask for gigabytes.
_MAX_CHUNK_CHARACTERS = 200_000_000
_MEDIA_TYPES = {
    "html": "text/html",
    "svg": "image/svg+xml",
    "rs3": "application/xml",
    "rs4": "application/xml",
}


def create_app(
    parser: Parser, *, workers: int, max_bytes: int, max_requests: int, tokenizer: Tokenizer | None = None
) -> FastAPI:
    # The pages that FastAPI would add load their scripts from other hosts.
    app = FastAPI(title="Hypotaxis", version=hypotaxis.__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Admission, max_bytes=max_bytes, max_requests=max_requests)
    pool = ThreadPoolExecutor(workers)
    pages = Environment(loader=FileSystemLoader(Path(__file__).with_name("page")), autoescape=True)
    home = pages.get_template("home.html").render(max_bytes=max_bytes)

    def with_tree(document: Document, report: Report, body: Texts | None = None) -> Document:
        scheme, language = (body.scheme, body.language) if body else (None, None)
        return uses.ensure_tree(document, lambda: parser, report, scheme=scheme, language=language)

    async def answer_each(
        request: Request, body: Texts, work: Callable[[Document, Report], object], media_type: str = ""
    ) -> Response:
        def respond(report: Report) -> Response:
            results = [work(document, report) for document in body.documents()]
            if body.texts is None and media_type:
                return text_answer(str(results[0]), media_type)
            return json_answer(results[0] if body.texts is None else results)

        return await answer(pool, request, respond)

    @app.exception_handler(HypotaxisError)
    async def explain(request: Request, error: HypotaxisError) -> Response:
        return json_answer({"detail": str(error)}, 422)

    @app.exception_handler(ClientDisconnect)
    async def forget(request: Request, error: ClientDisconnect) -> Response:
        """An upload that is cancelled halfway is nothing for the log."""
        return Response(status_code=ABANDONED)

    @app.exception_handler(RequestValidationError)
    async def explain_body(request: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        kind = "application/json" if problem["loc"][0] == "body" else "the request"
        return json_answer(
            {"detail": f"{place}: {problem['msg']}. Send {kind} as /openapi.json describes."}, 422
        )

    @app.post("/parse", responses=responses("text/plain", *_MEDIA_TYPES.values()))
    async def parse(body: ParseBody, request: Request) -> Response:
        """The document of JSON format 1, or its text in the format `to`."""

        def work(document: Document, report: Report) -> object:
            parsed = parser.parse(
                document,
                keep=body.keep,
                units=body.units,
                only=body.only,
                scheme=body.scheme,
                language=body.language,
                progress=report,
            )
            return to_dict(parsed) if body.to == "json" else dumps(parsed, body.to)

        media_type = "" if body.to == "json" else _MEDIA_TYPES.get(body.to, "text/plain")
        return await answer_each(request, body, work, media_type)

    @app.post("/chunk", responses=responses())
    async def chunk(body: ChunkBody, request: Request) -> Response:
        """A list of chunks, each with `id`, `spans`, `text`, `meta` and `headings`."""
        limit, room = body.limit(tokenizer), _MAX_CHUNK_CHARACTERS

        def work(document: Document, report: Report) -> object:
            nonlocal room
            parts = find_chunks(with_tree(document, report, body), limit, context=body.context)
            chunks = [part.to_dict() for part in parts]
            for item in chunks:
                if (room := room - len(dump_json(item))) < 0:
                    raise UsageError(
                        "the chunks would be too large in all. Raise the limit, or send less `meta`."
                    )
            return chunks

        return await answer_each(request, body, work)

    @app.post("/summarize", responses=responses())
    async def summarize(body: SummaryBody, request: Request) -> Response:
        """A summary with `id`, `spans`, `text` and `meta`, or null for an empty text."""

        def work(document: Document, report: Report) -> object:
            summary = uses.summarize(with_tree(document, report, body), body.max_words, parser=parser)
            return summary and summary.to_dict()

        return await answer_each(request, body, work)

    @app.post("/view", response_class=HTMLResponse, responses=responses(), openapi_extra=FILE_BODY)
    async def view(upload: Annotated[Upload, Query()], request: Request) -> Response:
        """The viewer's page for the file whose bytes are the body."""
        content = await request.body()

        def respond(report: Report) -> Response:
            documents = [with_tree(document, report) for document in upload.documents(content)]
            return text_answer(html_page(documents), "text/html")

        return await answer(pool, request, respond)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": hypotaxis.__version__}

    @app.get("/", response_class=HTMLResponse)
    async def index() -> str:
        """A page where one pastes a text or drops a file, and gets the viewer."""
        return home

    return app
