"""Ids as the names of files, and back: `fiction/12` is `fiction%2F12`."""

import hashlib
import re
from urllib.parse import unquote

_LONGEST_NAME_BYTES = 200
_FORBIDDEN = (
    r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]|^[._]|[. ]$'
    r"|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))."
)


def file_name(document_id: str) -> str:
    """A name that stays inside its folder, on any system, and that reading the folder will not skip.

    `id_of` undoes it, unless the id was too long. So to pair documents, compare their names.
    """
    is_plain = not re.search(_FORBIDDEN, document_id) and id_of(document_id) == document_id
    name = document_id if is_plain else _escaped(document_id)
    if len(name.encode()) > _LONGEST_NAME_BYTES:
        return f"{name[:40].replace('%', '')}-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    return name or "doc"


def id_of(name: str) -> str:
    """A name that we would not have written, such as `my%20essay`, is its own id."""
    try:
        plain = unquote(name, errors="surrogatepass")
    except UnicodeError:
        return name
    return plain if _escaped(plain) == name else name


def _escaped(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in match[0].encode("utf-8", "surrogatepass"))

    return re.sub(f"{_FORBIDDEN}|%(?=[0-9A-Fa-f]{{2}})", escape, text)
