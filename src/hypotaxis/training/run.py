"""A whole training run: from a recipe and a corpus to a model folder."""

import hashlib
import json
import shutil
from functools import partial
from pathlib import Path

import torch

from hypotaxis.corpora.corpus import Corpus
from hypotaxis.document import Document
from hypotaxis.errors import InputError, UsageError
from hypotaxis.evaluation import evaluate
from hypotaxis.evaluation.report import Scores
from hypotaxis.files import read_text, write_text
from hypotaxis.model.folder import ModelFolder
from hypotaxis.model.manifest import MANIFEST
from hypotaxis.model.recipe import Recipe
from hypotaxis.model.system import Keep, Request, System
from hypotaxis.parallel import ordered_map
from hypotaxis.registry import load_system, make_learner
from hypotaxis.training import loop
from hypotaxis.training.card import model_card
from hypotaxis.training.corpora import by_corpus

_SCORES = "scores.json"


def train(recipe: Recipe, corpus: Corpus, folder: Path, log: loop.Log) -> Scores:
    """Returns the first corpus's dev scores. The same call again resumes an unfinished run."""
    documents, dev = corpus.split("train"), corpus.split("dev")
    if not documents or not dev:
        raise InputError(f"{corpus.name} has too few documents: training needs one, and dev another.")
    run = _digest(recipe, documents + dev)
    if _is_finished(folder, run):
        log(f"{folder} already holds this model")
        return dict(json.loads(read_text(folder / _SCORES))["dev"])
    checkpoints = folder / "_checkpoints"
    history = loop.read_history(checkpoints, run)
    torch.manual_seed(recipe.training.seed)
    learner = make_learner(recipe, documents)
    for note in (f"{len(documents)} training and {len(dev)} dev documents", *learner.notes):
        log(note)
    loop.fit(learner, recipe, dev, checkpoints, history, log)

    staging = checkpoints / "export"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    exported = ModelFolder.of(staging, recipe.system, learner.export(staging, dev), learner.stages())
    system = load_system(exported, torch.get_num_threads())
    scores, *others = (_dev_scores(system, own) for own in by_corpus(recipe, dev))
    by_path = {entry.path: own for entry, own in zip(recipe.corpora[1:], others, strict=True)}
    for file in exported.manifest.checksums:
        (staging / file).replace(folder / file)
    training = {
        "run": run,
        "epochs": history.scores,
        "kept": history.best_epoch,
        "seconds": round(history.seconds),
    }
    record = {"dev": scores, **({"dev_of_other_corpora": by_path} if by_path else {}), "training": training}
    write_text(folder / _SCORES, json.dumps(record, indent=1) + "\n")
    write_text(folder / "recipe.toml", recipe.to_toml())
    write_text(folder / "README.md", model_card(recipe, corpus, [scores, *others]))
    # The manifest comes last: a folder that has one is whole.
    write_text(folder / MANIFEST, exported.manifest.model_dump_json() + "\n")
    shutil.rmtree(checkpoints)
    return scores


def _digest(recipe: Recipe, documents: list[Document]) -> str:
    """A run may resume on another device."""
    digest = hashlib.sha256(recipe.model_dump_json(exclude={"training": {"device"}}).encode())
    for document in documents:
        digest.update(ascii((document.text, document.edus, document.relations)).encode())
    return digest.hexdigest()


def _is_finished(folder: Path, run: str) -> bool:
    """Also refuses a folder whose contents the run would overwrite."""
    if (folder / MANIFEST).is_file() and (folder / _SCORES).is_file():
        if json.loads(read_text(folder / _SCORES))["training"]["run"] == run:
            return True
        raise UsageError(f"{folder} holds another model. Choose another folder, or delete that one.")
    taken = [name for name in (MANIFEST, _SCORES, "recipe.toml", "README.md") if (folder / name).exists()]
    if folder.is_file() or (taken and not (folder / "_checkpoints").is_dir()):
        raise UsageError(f"{folder} holds files that training would overwrite. Choose a new folder.")
    return False


def _dev_scores(system: System, dev: list[Document]) -> Scores:
    """The exported model's scores, in each setting that it and the corpus allow."""
    settings: dict[str, Keep | None] = {"raw_text": None, "gold_edus": "edus", "gold_arguments": "arguments"}
    scores = {}

    def parse(keep: Keep | None, gold: Document) -> Document:
        return system.parse(gold, Request(keep, scheme=gold.scheme))

    for name, keep in settings.items():
        usable = [d for d in dev if keep is None or (d.edus if keep == "edus" else d.relations)]
        if usable and system.needs in (None, keep):
            scores[name] = evaluate(
                usable, list(ordered_map(partial(parse, keep), usable, torch.get_num_threads()))
            )
    return scores
