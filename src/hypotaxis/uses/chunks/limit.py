"""How long a chunk may be, and in which units."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from hypotaxis.errors import UsageError
from hypotaxis.text.scripts import count_words
from hypotaxis.uses.excerpt import with_context

Length = Callable[[str], int]
TokenizerSource = str | os.PathLike[str] | Tokenizer


@dataclass(frozen=True)
class Limit:
    size: int
    length: Length = count_words
    overlap: int = 0
    embedded: Callable[[str, str], str] = with_context
    """What is embedded of a chunk's text and its context."""

    def __post_init__(self) -> None:
        if self.size < 1:
            raise UsageError("the limit must be at least 1.")
        if not 0 <= self.overlap < self.size:
            raise UsageError(
                f"the overlap is {self.overlap}. Give one from 0 to {self.size - 1}, under the limit."
            )

    @classmethod
    def from_options(
        cls,
        max_words: int | None = None,
        max_chars: int | None = None,
        max_tokens: int | None = None,
        tokenizer: TokenizerSource | None = None,
        overlap: int = 0,
        length: Length | None = None,
    ) -> "Limit":
        sizes = [size for size in (max_words, max_chars, max_tokens) if size is not None]
        if len(sizes) != 1:
            raise UsageError("give exactly one limit: in words, in characters or in tokens.")
        if tokenizer is not None:
            if max_tokens is None or length:
                raise UsageError("the tokenizer would count nothing. Give a limit in tokens, or drop it.")
            length = token_count(tokenizer)
        elif max_tokens is not None and not length:
            raise UsageError(
                "a limit in tokens needs a tokenizer. Give your embedding model's name, "
                "such as sentence-transformers/all-MiniLM-L6-v2, or its tokenizer.json."
            )
        return cls(sizes[0], length or (count_words if max_chars is None else len), overlap)

    def measure(self, text: str, context: str = "") -> int:
        return self.length(self.embedded(text, context))

    def holds(self, text: str, context: str = "") -> bool:
        return self.measure(text, context) <= self.size

    def share(self, text: str) -> int:
        """The length of a part of a chunk: special tokens come once, with the whole."""
        return self.length(text) - self._empty

    @cached_property
    def _empty(self) -> int:
        return self.length("")


def token_count(source: TokenizerSource) -> Length:
    tokenizer = load_tokenizer(source)
    # The library refuses a lone surrogate, which JSON can hold.
    return lambda text: len(tokenizer.encode(text.encode("utf-8", "replace").decode()))


def load_tokenizer(source: TokenizerSource) -> Tokenizer:
    """A tokenizer that neither truncates nor pads. A name, file or folder is loaded once."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if os.path.isdir(path):
            path /= "tokenizer.json"
        elif isinstance(source, str) and path.suffix != ".json" and not os.path.isfile(path):
            path = _from_hub(source)
        if not os.path.isfile(path):
            raise UsageError(f"{path}: there is no such tokenizer file. Check the path.")
        return _from_file(path.absolute(), path.stat().st_mtime_ns)
    tokenizer = getattr(source, "backend_tokenizer", source)
    if not isinstance(tokenizer, Tokenizer):
        raise UsageError(
            f"{type(source).__name__} is not a Hugging Face tokenizer. Give a function as `length` instead."
        )
    if tokenizer.truncation or tokenizer.padding:
        return _counting(Tokenizer.from_str(tokenizer.to_str()))
    return tokenizer


def _counting(tokenizer: Tokenizer) -> Tokenizer:
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


@lru_cache(maxsize=4)
def _from_file(path: Path, _modified: int) -> Tokenizer:
    try:
        return _counting(Tokenizer.from_file(str(path)))
    except Exception as error:  # The library raises nothing narrower.
        raise UsageError(f"{path}: this is not a tokenizer ({error}). Give a tokenizer.json.") from None


def _from_hub(name: str) -> Path:
    import huggingface_hub

    try:
        kept = huggingface_hub.try_to_load_from_cache(name, "tokenizer.json")
        return Path(
            kept if isinstance(kept, str) else huggingface_hub.hf_hub_download(name, "tokenizer.json")
        )
    except Exception as error:  # Its errors are those of whichever HTTP client its version uses.
        raise UsageError(
            f"cannot get the tokenizer {name} from huggingface.co ({type(error).__name__}). Check your "
            "connection and the name, which has the form owner/model, or give a tokenizer.json."
        ) from None
