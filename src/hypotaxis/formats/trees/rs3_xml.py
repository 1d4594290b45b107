"""The XML of rs3 and rs4 files, parsed without expanding or fetching any entity."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from hypotaxis.errors import InputError, warn
from hypotaxis.files import decode

_BARE_AMPERSAND = rb"(<!\[CDATA\[.*?\]\]>|<!--.*?-->)|&(?!#\d+;|#x[0-9A-Fa-f]+;|\w+;)"


def parse(source: bytes | str, name: str) -> Element:
    """Bytes are decoded as their declaration says. Names of tags and attributes come back in lower case."""
    # A declaration must come first, and editors put blank lines before it.
    source = source.lstrip() if isinstance(source, str) else source.removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        root = _parse(source)
    except ParseError as error:
        repaired = _escape_ampersands(source)
        try:
            root = _parse(repaired)
        except ParseError as remaining:
            if isinstance(source, bytes) and not re.match(
                rb"<\?xml[^>]*encoding=.(?!utf-8)", source, re.IGNORECASE
            ):
                decode(source)
            raise InputError(
                f"this is not well-formed XML: {remaining}. Mend it, or check that it is whole."
            ) from None
        warn(f"{name}: read a bare & as text (line {error.position[0]}). XML wants &amp; there.")
    for element in root.iter():
        element.tag = element.tag.lower()
        element.attrib = {key.lower(): value.strip() for key, value in element.attrib.items()}
    return root


def _parse(source: bytes | str) -> Element:
    try:
        root: Element = fromstring(source)
    except DefusedXmlException:
        raise InputError("it declares XML entities, which are never expanded. Remove its DOCTYPE.") from None
    except (LookupError, ValueError):
        raise InputError(
            "XML cannot be read in the encoding that it declares. Name it with --encoding."
        ) from None
    return root


def _escape_ampersands(source: bytes | str) -> bytes | str:
    if isinstance(source, str):
        return re.sub(_BARE_AMPERSAND.decode(), lambda match: match[1] or "&amp;", source, flags=re.DOTALL)
    return re.sub(_BARE_AMPERSAND, lambda match: match[1] or b"&amp;", source, flags=re.DOTALL)
