"""A node parser for LlamaIndex."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from hypotaxis.api.parser import load
from hypotaxis.api.uses import parsed
from hypotaxis.errors import UsageError, require_extra
from hypotaxis.uses.chunks import Limit, find_chunks
from hypotaxis.uses.chunks.limit import token_count

require_extra("llamaindex", "llama_index")

from llama_index.core.node_parser import NodeParser  # noqa: E402
from llama_index.core.node_parser.node_utils import build_nodes_from_splits  # noqa: E402
from llama_index.core.schema import BaseNode, MetadataMode, TextNode  # noqa: E402
from llama_index.core.utils import get_tokenizer, get_tqdm_iterable  # noqa: E402

# LlamaIndex pickles and hashes a parser's fields, so they name a model rather than hold one.
_load_once = cache(load)


class HypotaxisNodeParser(NodeParser):
    """`chunk_size` holds for a node's text with the metadata that LlamaIndex embeds beside it."""

    chunk_size: int = 1024
    chunk_overlap: int = 0
    tokenizer: str | None = None
    """A Hugging Face model or its tokenizer.json. Without it, LlamaIndex's own tokenizer counts."""
    context: bool = False
    model: str = "default"

    @classmethod
    def class_name(cls) -> str:
        return "HypotaxisNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        parents = get_tqdm_iterable(nodes, show_progress, "Parsing nodes")
        return [node for parent in parents for node in self._split(parent)]

    def _split(self, parent: BaseNode) -> Iterator[TextNode]:
        (blank,) = build_nodes_from_splits([""], parent)

        def metadata(context: str) -> dict[str, Any]:
            inherited = parent.metadata if self.include_metadata else {}
            return inherited | ({"context": context} if context else {})

        def embedded(text: str, context: str) -> str:
            node = blank.model_copy(update={"text": text, "metadata": metadata(context)})
            return node.get_content(MetadataMode.EMBED)

        length = token_count(self.tokenizer) if self.tokenizer else lambda text: len(get_tokenizer()(text))
        limit = Limit(self.chunk_size, length, self.chunk_overlap, embedded)
        if limit.measure("") >= limit.size:
            raise UsageError(
                f"the metadata of {parent.node_id} fills the chunk size of {limit.size}. "
                "Raise that, or list some keys in excluded_embed_metadata_keys."
            )
        document = parsed(parent.get_content(MetadataMode.NONE), _load_once(self.model))
        parts = find_chunks(document, limit, context=self.context)
        nodes = build_nodes_from_splits([part.text for part in parts], parent, id_func=self.id_func)
        for node, part in zip(nodes, parts, strict=True):
            node.start_char_idx, node.end_char_idx = part.spans[0]
            node.metadata = metadata(part.context.text if part.context else "")
            node.metadata["headings"] = " > ".join(part.headings or ())
            node.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, "headings"]
            yield node

    def _postprocess_parsed_nodes(self, nodes: list[BaseNode], parent_doc_map: Any) -> list[BaseNode]:
        """LlamaIndex searches for each node's text, and so misplaces one that the document repeats."""
        known = [(n, n.start_char_idx, n.end_char_idx) for n in nodes if isinstance(n, TextNode)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in known:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes
