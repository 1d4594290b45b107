"""The corpora that a recipe lists, and their label set."""

import tomllib
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from hypotaxis.corpora import open_corpus
from hypotaxis.corpora.corpus import SPLITS, Corpus
from hypotaxis.document import Document
from hypotaxis.document.labels import Label, LabelSet, label_set
from hypotaxis.errors import InputError, UsageError
from hypotaxis.files import naming, read_text
from hypotaxis.formats.reading import Reading
from hypotaxis.model.recipe import Recipe
from hypotaxis.validation import first_problem


def open_corpora(recipe: Recipe, root: Path, reading: Reading | None = None) -> Corpus:
    """All of them as one, each with its own splits."""
    if len({(entry.language, entry.label_set) for entry in recipe.corpora}) > 1:
        raise UsageError("a model has one `language` and one `label_set`. Give every corpus the same.")
    parts = [
        open_corpus(root / entry.path, reading=reading, pdtb_split=entry.pdtb_split)
        for entry in recipe.corpora
    ]
    named = _named_label_set(recipe)

    def load(split: str) -> list[Document]:
        documents = [document for part in parts for document in part.split(split)]
        return [replace(document, scheme=named.name) for document in documents] if named else documents

    return Corpus(
        " and ".join(part.name for part in parts),
        {split: partial(load, split) for split in SPLITS},
        " ".join(dict.fromkeys(part.credit for part in parts)),
    )


def _named_label_set(recipe: Recipe) -> LabelSet | None:
    name = recipe.corpora[0].label_set
    if not name or label_set(name):
        return label_set(name)
    with naming(name):
        try:
            return TypeAdapter(LabelSet).validate_python(tomllib.loads(read_text(Path(name))))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"this is not valid TOML: {error}. Mend that line.") from None
        except ValidationError as error:
            raise InputError(f"{first_problem(error)}. Mend that value.") from None


def corpus_label_set(recipe: Recipe, scheme: str, documents: list[Document]) -> LabelSet:
    """The recipe's or the scheme's, with an entry for each label of the documents that it lacks."""
    known = _named_label_set(recipe) or label_set(scheme) or LabelSet(scheme)
    roles = defaultdict(set)
    for edu in (edu for document in documents for edu in document.edus or ()):
        if edu.relation and not known.listed_as(edu.relation):
            roles[edu.relation].add(edu.nuclearity or "satellite")
    added = {
        name: Label(known.coarse_class(name), "either" if len(own) > 1 else own.pop())
        for name, own in sorted(roles.items())
    }
    return replace(known, labels=known.labels | added)
