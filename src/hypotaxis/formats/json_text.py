"""JSON as text, with our errors, and safe to split into lines."""

import json
import re
from typing import Any

from hypotaxis.errors import InputError

# Lone surrogates have no UTF-8 form, and some programs end a line at the other three.
_UNSAFE = re.compile("[\ud800-\udfff\x85\u2028\u2029]")


def load_json(source: str) -> Any:
    try:
        return json.loads(source, strict=False)
    except json.JSONDecodeError as error:
        place = (
            f"line {error.lineno}, column {error.colno}"
            if "\n" in source.strip()
            else f"column {error.colno}"
        )
        raise InputError(f"this is not valid JSON at {place}: {error.msg}. Check that it is whole.") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has too long a number. Simplify it.") from None


def dump_json(value: Any, indent: int | None = None) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, indent=indent)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"`meta` cannot be written as JSON: {error}. Use plain values.") from None
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
