"""The one training loop: seeds, progress, early stopping, and checkpoints that resume."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file

from hypotaxis.document import Document
from hypotaxis.errors import UsageError
from hypotaxis.files import read_text, replacing, write_text
from hypotaxis.model.learn import Learner
from hypotaxis.model.recipe import Recipe
from hypotaxis.progress import progress_bar

Log = Callable[[str], None]


@dataclass
class History:
    run: str
    """A digest of the recipe and the data, so that one run never resumes another."""
    scores: list[float] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def best_epoch(self) -> int:
        return int(np.argmax(self.scores)) + 1 if self.scores else 0


def read_history(checkpoints: Path, run: str) -> History:
    path = checkpoints / "history.json"
    history = History(**json.loads(read_text(path))) if path.is_file() else History(run)
    if history.run != run:
        raise UsageError(
            f"{checkpoints.parent} holds an unfinished run with another recipe or corpus. "
            f"Repeat that command, delete {checkpoints}, or choose another folder."
        )
    return history


def fit(
    learner: Learner, recipe: Recipe, dev: list[Document], checkpoints: Path, history: History, log: Log
) -> None:
    """Train until the epochs or the patience run out, and leave the learner at its best epoch."""

    def checkpoint(epoch: int) -> Path:
        return checkpoints / f"epoch-{epoch}.safetensors"

    epoch = len(history.scores)
    if epoch:
        learner.restore(load_file(checkpoint(epoch)))
        log(f"resuming after epoch {epoch}")
    while epoch < recipe.all_epochs and epoch - history.best_epoch < recipe.training.patience:
        epoch += 1
        start = time.perf_counter()
        learner.start_epoch(epoch, checkpoints)
        loss = _run_epoch(learner, recipe, epoch)
        with replacing(checkpoint(epoch)) as scratch:
            save_file(learner.state(), scratch)
        history.scores.append(learner.dev_score(dev))
        seconds = time.perf_counter() - start
        history.seconds += seconds
        write_text(checkpoints / "history.json", json.dumps(asdict(history)))
        for old in set(range(1, epoch)) - {history.best_epoch}:
            checkpoint(old).unlink(missing_ok=True)
        log(f"epoch {epoch}: loss {loss:.3f}, dev {history.scores[-1]:.2f}, {seconds:.0f} s")
    learner.restore(load_file(checkpoint(history.best_epoch)))
    log(f"keeping epoch {history.best_epoch}")


def _run_epoch(learner: Learner, recipe: Recipe, epoch: int) -> float:
    # Seeding each epoch anew makes a resumed run equal to an unbroken one.
    random = np.random.default_rng([recipe.training.seed, epoch])
    torch.manual_seed(int(random.integers(2**31)))
    batches = learner.batches(random)
    total = 0.0
    with progress_bar(f"epoch {epoch} of {recipe.all_epochs}") as report:
        for step, batch in enumerate(batches):
            done = (epoch - 1 + (step + 0.5) / len(batches)) / recipe.all_epochs
            total += learner.update(batch, done, random)
            report(step + 1, len(batches))
    return total / len(batches)
