"""From the trained network to the files of a model folder."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from hypotaxis.document import Document, Relation
from hypotaxis.features.subwords import SubwordEncoder
from hypotaxis.model.heads import tensors
from hypotaxis.nn.joint import JointNetwork
from hypotaxis.runtime.onnx import OnnxScorer
from hypotaxis.systems.joint.loading import TOKENIZER
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.systems.joint.system import JointSystem
from hypotaxis.text.units import Units, sense_inputs
from hypotaxis.text.words import find_words
from hypotaxis.training.joint.calibration import calibrated
from hypotaxis.training.joint.onnx_files import write_stage
from hypotaxis.training.joint.pretrained import ENCODER_CONFIG


def export_model(
    network: JointNetwork,
    subwords: SubwordEncoder,
    settings: JointSettings,
    folder: Path,
    dev: list[Document],
) -> JointSettings:
    for stage, inputs in _sample_inputs(network.eval(), subwords).items():
        write_stage(network.get_submodule(stage), inputs, folder / f"{stage}.onnx", int8=stage == "reader")
    subwords.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    network.reader.encoder.config.to_json_file(folder / ENCODER_CONFIG)
    scorer = OnnxScorer(folder, torch.get_num_threads())
    return calibrated(JointSystem(settings, subwords, scorer), dev)


@torch.no_grad()
def _sample_inputs(network: JointNetwork, subwords: SubwordEncoder) -> dict[str, dict[str, Tensor]]:
    """Something for each stage to be traced on, in the order of its arguments."""
    words = find_words(Document("one two three four five six seven eight nine ten"))
    pieces = subwords.encode(words)
    units = Units.from_boundaries(np.array([3, 0, 1, 0, 2, 0, 1, 1, 0, 0]))
    reader = tensors(
        {"ids": subwords.framed(pieces.ids), "firsts": pieces.firsts + 1, "shapes": words.shapes()}
    )
    states, _, embeddings = network.reader(**reader)
    pooling = {"words": states, **tensors(units.pooling_inputs(0, len(units))[1])}
    (pooled,) = network.units(**pooling)
    context, edges, sums = network.context(pooled)
    splits, heads = np.array([[0, 1, 4], [2, 2, 4]]), np.array([[0, 2], [2, 3]])
    features = units.split_features(splits)
    label_features = np.hstack([features, units.head_features(splits, heads)])
    used, senses = sense_inputs([Relation("implicit", ((0, 7),), ((8, 18),))] * 2, words, units)
    return {
        "reader": reader,
        "units": pooling,
        "context": {"units": pooled},
        "splits": {"edges": edges, "sums": sums, **tensors({"splits": splits, "features": features})},
        "labels": {
            "states": context,
            "sums": sums,
            **tensors({"splits": splits, "heads": heads, "features": label_features}),
        },
        "links": {"states": context, "cues": states[:2], **tensors(units.link_inputs(np.array([1, 2])))},
        "kinship": {"queries": embeddings[:3], "keys": embeddings, "weights": embeddings[:, :2]},
        "senses": {"words": states[used], "contexts": context[units.of_words(used)], **tensors(senses)},
    }
