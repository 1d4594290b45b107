"""Whether a cohesion memory helps the joint model: new tree heads on a model's word states, scored on dev."""

from dataclasses import replace
from statistics import fmean
from types import SimpleNamespace

import common
import numpy as np
import torch

import hypotaxis
from hypotaxis.model.folder import open_model
from hypotaxis.model.system import Request
from hypotaxis.nn.bridge import TorchScorer, tensors
from hypotaxis.model.network import JointNetwork
from hypotaxis.recipes import load_recipe
from hypotaxis.registry import load_system
from hypotaxis.training.batches import BatchMaker, draws
from hypotaxis.training.joint.examples import make_example
from hypotaxis.training.joint.forward import head_scores
from hypotaxis.training.losses import gold_loss

TREE = Request("edus", only="tree")
EPOCHS = 5
LONG = 6


def trained_heads(system, train, states, slots, seed):
    torch.manual_seed(seed)
    random, recipe = np.random.default_rng(seed), load_recipe("default")
    sizes = system.settings.network_sizes() | {"slots": slots}
    no_encoder = SimpleNamespace(config=SimpleNamespace(hidden_size=1))
    network = JointNetwork(no_encoder, dropout=recipe.heads.dropout, syntax_tags=0, **sizes)
    examples = [make_example(replace(d, relations=None, syntax=None), system.settings, {}) for d in train]
    steps = [draw for _ in range(EPOCHS) for draw in draws(len(train), 1, random, are_gold=True)]
    optimizer = torch.optim.AdamW(network.parameters(), recipe.training.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(steps))
    make_batch = BatchMaker(system.subwords, recipe, examples, [])
    for draw in steps:
        batch, words = make_batch(draw), torch.from_numpy(states[draw.indices[0]]).float()
        inputs = tensors(batch.arrays)
        scores = head_scores(network, words, inputs, batch.lengths)
        gold_loss(scores, network.syntax(words), inputs, torch.empty(0)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return replace(system, scorer=TorchScorer(network))


def tree_scores(system, dev, texts):
    parses = [system.complete(text, gold, TREE) for text, gold in zip(texts, dev, strict=True)]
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
    states = [system.segment(document, TREE).read.states for document in train]
    texts = [system.segment(document, TREE) for document in dev]
    rows = []
    for name, slots in (("No memory", 0), ("20 slots", 20)):
        heads = (trained_heads(system, train, states, slots, seed) for seed in range(options.seeds))
        runs = [tree_scores(trained, dev, texts) for trained in heads]
        rows.append([name, *map(common.mean_and_spread, zip(*runs, strict=True))])
    header = [f"New heads on `{options.model}`", "Full", "UAS", f"UAS of arcs over {LONG} EDUs or more"]
    common.publish(options, "models.md", "cohesion", common.table(header, rows))


if __name__ == "__main__":
    main()
