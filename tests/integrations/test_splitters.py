"""The LangChain and LlamaIndex classes, in the real libraries."""

import pickle

import pytest
from langchain_core.documents import Document as LangChainDocument
from langchain_text_splitters import TextSplitter
from llama_index.core import Document as LlamaDocument
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.schema import MetadataMode
from llama_index.core.utils import get_tokenizer

from hypotaxis import UsageError
from hypotaxis.integrations.langchain import HypotaxisTextSplitter
from hypotaxis.integrations.llamaindex import HypotaxisNodeParser
from tests.support import ORCHARD
from tests.uses.tokenizing import save_tokenizer

GUIDE = f"# Farm\n\n## Orchard\n\n{ORCHARD}"
REPEATS = "It rained all day. " * 12


def test_langchain_documents_have_offsets_and_metadata():
    splitter = HypotaxisTextSplitter(chunk_size=150, chunk_overlap=40)
    source = LangChainDocument(GUIDE, metadata={"source": "farm.md", "tags": ["a"]})
    parts = splitter.transform_documents([source])
    assert isinstance(splitter, TextSplitter)
    assert [part.page_content for part in parts] == splitter.split_text(GUIDE)
    for part in parts:
        assert part.page_content == GUIDE[part.metadata["start_index"] : part.metadata["end_index"]]
        assert len(part.page_content) <= 150
        assert part.metadata.items() >= {"source": "farm.md", "headings": "Farm > Orchard"}.items()
    assert parts[1].metadata["start_index"] < parts[0].metadata["end_index"]
    parts[0].metadata["tags"].append("b")
    assert parts[1].metadata["tags"] == source.metadata["tags"] == ["a"]
    repeats = HypotaxisTextSplitter(20).create_documents([REPEATS])
    assert [part.metadata["start_index"] for part in repeats] == list(range(0, len(REPEATS), 19))


def test_langchain_embeds_context_within_the_limit(tmp_path):
    count = save_tokenizer(tmp_path / "tokenizer.json")
    splitter = HypotaxisTextSplitter.from_huggingface_tokenizer(tmp_path, chunk_size=60, context=True)
    parts = splitter.create_documents([GUIDE])
    assert max(count(part.page_content) for part in parts) <= 60
    assert parts[-1].page_content.startswith("# Farm ## Orchard")


@pytest.mark.parametrize("own_tokenizer", [False, True])
def test_llamaindex_nodes_fit_with_their_metadata(own_tokenizer, tmp_path):
    count = save_tokenizer(tmp_path / "t.json") if own_tokenizer else lambda text: len(get_tokenizer()(text))
    name = str(tmp_path / "t.json") if own_tokenizer else None
    parser = HypotaxisNodeParser(chunk_size=70, chunk_overlap=8, tokenizer=name, context=True)
    source = LlamaDocument(text=GUIDE, metadata={"title": "The frost and the orchard, a report"})
    nodes = IngestionPipeline(transformations=[pickle.loads(pickle.dumps(parser))]).run(documents=[source])
    for node in nodes:
        assert node.text == GUIDE[node.start_char_idx : node.end_char_idx]
        assert count(node.get_content(MetadataMode.EMBED)) <= 70
        assert node.metadata.items() >= {**source.metadata, "headings": "Farm > Orchard"}.items()
        assert node.ref_doc_id == source.id_
    assert "# Farm ## Orchard" in nodes[-1].get_content(MetadataMode.EMBED)
    assert nodes[0].next_node.node_id == nodes[1].node_id
    assert source.excluded_embed_metadata_keys == []


def test_llamaindex_offsets_of_repeated_text_and_too_much_metadata():
    parser = HypotaxisNodeParser(chunk_size=12)
    nodes = parser([LlamaDocument(text=REPEATS)])
    assert [node.start_char_idx for node in nodes] == [0, *(node.end_char_idx + 1 for node in nodes[:-1])]
    with pytest.raises(UsageError, match="metadata"):
        parser([LlamaDocument(text=REPEATS, metadata={"abstract": ORCHARD})])
