"""A tiny encoder, spaCy pipeline and corpus, so that training tests download nothing."""

import numpy as np
import pytest
import spacy
import torch
import transformers

import hypotaxis
from hypotaxis.corpora import open_corpus
from hypotaxis.model.migrations import RENAMED_KEYS
from hypotaxis.recipes import load_recipe, recipe_keys
from hypotaxis.training.run import train
from tests.support import story

WORDS = [
    "the",
    "cat",
    "a",
    "dog",
    "my",
    "aunt",
    "slept",
    "ran",
    "home",
    "sang",
    "because",
    "although",
    "when",
    ".",
]


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workshop")
    hypotaxis.write(map(story, range(24)), folder / "corpus" / "train", "json")
    hypotaxis.write(map(story, range(24, 40)), folder / "corpus" / "dev", "json")

    torch.manual_seed(0)
    vocabulary = {
        word: index for index, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS])
    }
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(vocab_size=len(vocabulary), max_position_embeddings=64, **sizes)
    transformers.BertModel(config).save_pretrained(folder / "encoder")
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder / "encoder")

    pipeline = spacy.blank("en")
    for word, vector in zip(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 12)), strict=True):
        pipeline.vocab.set_vector(word, vector.astype(np.float32))
    pipeline.to_disk(folder / "pipeline")
    return folder


@pytest.fixture(scope="session")
def tiny_settings(workshop):
    def settings(recipe):
        wanted = {
            "encoder": workshop / "encoder",
            "pipeline": workshop / "pipeline",
            "epochs": 15,
            "patience": 15,
            "window": 48,
            "margin": 16,
            "bfloat16": "false",
            "width": 24,
            "panel_width": 16,
            "hash_bits": 14,
            "learning_rate": 0.01,
            "dropout": 0.05,
            "word_hidden": 12,
            "tag_hidden": 4,
            "classifier_width": 32,
            "batch_edus": 12,
            "hidden": 16,
            "batch_relations": 8,
        }
        if not getattr(load_recipe(recipe).encoder, "name", ""):
            del wanted["encoder"]
        return [
            f"{key}={value}"
            for key, value in wanted.items()
            if RENAMED_KEYS.get(key, key) in recipe_keys(type(load_recipe(recipe)))
        ]

    return settings


@pytest.fixture(scope="session")
def train_tiny(workshop, tiny_settings):
    def run(recipe, folder, *overrides, log=lambda line: None, corpus=workshop / "corpus"):
        return train(
            load_recipe(recipe, [*tiny_settings(recipe), *overrides]), open_corpus(corpus), folder, log
        )

    return run
