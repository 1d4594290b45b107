"""Word files and workbooks are ZIP archives of XML."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from hypotaxis.errors import HypotaxisError, InputError

XML_PARTS = (".xml", ".rels")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@contextmanager
def unpacking(data: bytes, extension: str, most_bytes: int) -> Iterator[zipfile.ZipFile]:
    """Refuses an archive that is too large, and turns a library's failure on it into our error."""
    if data.startswith(OLD_OFFICE):
        raise InputError(
            f"it is locked with a password, or in Office's old format. Save it as {extension}, unlocked."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = (part for part in archive.infolist() if part.filename.lower().endswith(XML_PARTS))
            if sum(part.file_size for part in parts) > most_bytes:
                raise InputError(f"it unpacks to over the limit of {most_bytes:,} bytes. Split it.")
            yield archive
    except HypotaxisError:
        raise
    except Exception:  # The libraries raise whatever a damaged part happens to cause.
        raise InputError(f"this is not a whole {extension} file. Open it and save it again.") from None
