"""Whether a cohesion memory helps the joint model: new tree heads on a model's word states, scored on dev."""

from dataclasses import replace
from statistics import fmean

import common
import numpy as np
import torch

import hypotaxis
from hypotaxis.model.folder import open_model
from hypotaxis.model.lessons import Lesson, decide, learner_class
from hypotaxis.model.network import TorchRunner, make_heads
from hypotaxis.model.system import Request
from hypotaxis.model.tree.heads import HeadFinder
from hypotaxis.recipes import load_recipe
from hypotaxis.registry import load_system
from hypotaxis.training.batches import make_example, with_noise
from hypotaxis.training.losses import batch_loss, gold_loss

TREE = Request("edus", only="tree")
EPOCHS = 5
LONG = 6


def without_panel(parse):
    parse.settings = parse.settings.model_copy(update={"panel": None})
    parse.read = replace(parse.read, states=parse.read.states[:, : parse.settings.width])
    return parse


def trained_heads(system, train, reads, slots, seed):
    torch.manual_seed(seed)
    random, recipe = np.random.default_rng(seed), load_recipe("default")
    settings, tasks = system.settings.model_copy(update={"slots": slots, "panel": None}), system.tasks[:2]
    heads, finder = make_heads(settings, tasks, recipe.heads.dropout), HeadFinder(settings.width)
    learners = [learner_class(task)(task, settings) for task in tasks]
    examples = [make_example(document, settings, system.encoder.subwords, learners) for document in train]
    steps = [index for _ in range(EPOCHS) for index in random.permutation(len(train))]
    weights = [*heads.parameters(), *finder.parameters()]
    optimizer = torch.optim.AdamW(weights, recipe.training.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(steps))
    for step, index in enumerate(steps):
        example, read = with_noise(examples[index], 1, random), reads[index]
        tags = {name: torch.from_numpy(own) for name, own in read.tags.items()}
        lesson = Lesson(example.words, example.units, torch.from_numpy(read[:]), tags, heads, step)
        decisions = decide(learners, lesson, example.targets)
        decisions |= learners[1].aide_decisions(finder, lesson, example.targets["tree"])
        batch_loss([{name: gold_loss(own) for name, own in decisions.items()}]).backward()
        torch.nn.utils.clip_grad_norm_(weights, 3.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return replace(system, runner=TorchRunner(heads, 1))


def tree_scores(system, dev, texts):
    for text in texts:
        text.runner = system.runner
    parses = [system.complete(text).result for text in texts]
    scores = hypotaxis.evaluate(dev, parses)
    long_arcs = [
        found.head == edu.head
        for gold, parse in zip(dev, parses, strict=True)
        for index, (edu, found) in enumerate(zip(gold.edus, parse.edus, strict=True))
        if edu.head is not None and abs(edu.head - index) >= LONG
    ]
    return scores["parseval"]["full"], scores["attachment"]["uas"], 100 * fmean(long_arcs)


def main():
    cli = common.arguments(__doc__, "gum")
    cli.add_argument("--model", default="default")
    cli.add_argument("--seeds", type=int, default=2)
    options = cli.parse_args()
    system = load_system(open_model(options.model), torch.get_num_threads())
    train, dev = (list(hypotaxis.read_all(options.gum, split=split)) for split in ("train", "dev"))
    reads = [without_panel(system.start(document, Request())).read for document in train]
    texts = [without_panel(system.start(document, TREE)) for document in dev]
    rows = []
    for name, slots in (("No memory", 0), ("20 slots", 20)):
        heads = (trained_heads(system, train, reads, slots, seed) for seed in range(options.seeds))
        runs = [tree_scores(trained, dev, texts) for trained in heads]
        rows.append([name, *map(common.mean_and_spread, zip(*runs, strict=True))])
    header = [f"New heads on `{options.model}`", "Full", "UAS", f"UAS of arcs over {LONG} EDUs or more"]
    common.publish(options, "models.md", "cohesion", common.table(header, rows))


if __name__ == "__main__":
    main()
