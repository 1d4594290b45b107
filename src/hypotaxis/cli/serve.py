import signal
import socket
import sys
from typing import Annotated

from typer import Option

from hypotaxis.cli import options as o
from hypotaxis.errors import HypotaxisError, require_extra


def serve(
    host: Annotated[str, Option(help="The address to listen on. There is no authentication.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8000,
    max_bytes: Annotated[
        int, Option(min=1, metavar="N", help="The largest body; a larger one gets 413.")
    ] = 2_000_000,
    queue: Annotated[
        int, Option(min=1, metavar="N", help="The most requests in hand; one more gets 503.")
    ] = 64,
    tokenizer: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="Counts a request's max_tokens: a hub name or a tokenizer.json."),
    ] = None,
    *,
    parsing: o.Parsing,
) -> None:
    """Answer parse, chunk and summarize requests over HTTP, and serve a page to try texts and files in."""
    require_extra("serve", "fastapi", "uvicorn")
    import uvicorn

    from hypotaxis.api.parser import worker_count
    from hypotaxis.integrations.server.app import create_app
    from hypotaxis.uses.chunks import load_tokenizer

    app = create_app(
        parsing.parser(),
        workers=worker_count(parsing.threads) + 1,
        max_bytes=max_bytes,
        max_requests=queue,
        tokenizer=load_tokenizer(tokenizer) if tokenizer else None,
    )
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise HypotaxisError(
            f"cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(
        f"Listening on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}",
        file=sys.stderr,
        flush=True,
    )
    # uvicorn finishes the requests in hand, and then raises the signal again.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
