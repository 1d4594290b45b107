"""The answers that the OpenAPI description lists."""

from typing import Any

from hypotaxis.integrations.server.answers import WARNINGS_HEADER


def _error(description: str) -> dict[str, Any]:
    detail = {"type": "string", "description": "The cause, and what to do."}
    schema = {"type": "object", "properties": {"detail": detail}, "required": ["detail"]}
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _header(description: str, kind: str) -> dict[str, Any]:
    return {"description": description, "schema": {"type": kind}}


def responses(*text_types: str) -> dict[int | str, dict[str, Any]]:
    """Those of a POST that may answer in these media types too."""
    return {
        200: {
            "headers": {WARNINGS_HEADER: _header("A JSON array of warnings, if there are any.", "string")},
            "content": {media_type: {"schema": {"type": "string"}} for media_type in text_types},
        },
        400: _error("The body cannot be decoded."),
        413: _error("The body is over the server's limit."),
        422: _error("The input or an option cannot be used."),
        503: _error("The queue is full.")
        | {"headers": {"Retry-After": _header("Seconds to wait.", "integer")}},
    }


FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
