"""Settling a text's language, and saying so where the model is for another."""

from dataclasses import replace

from hypotaxis.document import Document
from hypotaxis.document.language import ENGLISH, MANY_LANGUAGES, as_tag, primary_tag
from hypotaxis.errors import UsageError, require_extra, warn
from hypotaxis.text.languages import identified, other_than_english


def checked_tag(language: str | None) -> str | None:
    if language is not None and as_tag(language) is None:
        raise UsageError(f"{language!r} is not a language tag. Use one such as de, zh or pt-BR.")
    return language and as_tag(language)


def in_language(document: Document, asked: str | None, of_model: str | None) -> Document:
    """The user's word comes first, then the file's. Only a model of many languages has it identified."""
    language = asked or document.language
    if of_model == MANY_LANGUAGES and not language:
        require_extra("accurate", "py3langid")
        language = identified(document.text)
    elif of_model == ENGLISH.tag:
        # Many pages declare their template's language, so a file's word does not count here.
        found = asked or other_than_english(document.text) or ENGLISH.tag
        if primary_tag(found) != ENGLISH.tag:
            warn(f"{document.id}: this model is for English, and the text is not. Use --model multilingual.")
    return document if language == document.language else replace(document, language=language)
