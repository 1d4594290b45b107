"""A text splitter for LangChain."""

from copy import deepcopy
from typing import Any

from hypotaxis.api.parser import Parser
from hypotaxis.api.uses import parsed
from hypotaxis.errors import require_extra
from hypotaxis.uses.chunks import Limit, find_chunks
from hypotaxis.uses.chunks.limit import Length, TokenizerSource, token_count
from hypotaxis.uses.excerpt import Excerpt

require_extra("langchain", "langchain_text_splitters")

from langchain_core.documents import Document  # noqa: E402
from langchain_text_splitters import TextSplitter  # noqa: E402


class HypotaxisTextSplitter(TextSplitter):
    """`chunk_size` and `chunk_overlap` count characters, or what `tokenizer` or `length_function` counts."""

    def __init__(
        self,
        chunk_size: int = 1000,
        chunk_overlap: int = 0,
        length_function: Length = len,
        *,
        add_start_index: bool = True,
        tokenizer: TokenizerSource | None = None,
        context: bool = False,
        parser: Parser | None = None,
    ) -> None:
        length = length_function if tokenizer is None else token_count(tokenizer)
        self._limit, self._context, self._parser = Limit(chunk_size, length, chunk_overlap), context, parser
        super().__init__(chunk_size, chunk_overlap, length, add_start_index=add_start_index)

    @classmethod
    def from_huggingface_tokenizer(cls, tokenizer: Any, **kwargs: Any) -> "HypotaxisTextSplitter":
        """LangChain's own method leaves the special tokens uncounted."""
        return cls(tokenizer=tokenizer, **kwargs)

    def split_text(self, text: str) -> list[str]:
        return [document.page_content for document in self.create_documents([text])]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        return [
            self._document(part, deepcopy(metadata))
            for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True)
            for part in find_chunks(parsed(text, self._parser), self._limit, context=self._context)
        ]

    def _document(self, part: Excerpt, metadata: dict[Any, Any]) -> Document:
        # Some vector stores take no lists.
        metadata["headings"] = " > ".join(part.headings or ())
        if part.context:
            metadata["context"] = part.context.text
        if self._add_start_index:
            metadata["start_index"], metadata["end_index"] = part.spans[0]
        return Document(part.text_with_context if self._context else part.text, metadata=metadata)
