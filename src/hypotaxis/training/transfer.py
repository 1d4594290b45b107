"""Going on from a trained model. A joint one's weights are read back from its ONNX files."""

from collections.abc import Sequence

import torch
from torch import nn

from hypotaxis.model.folder import ModelFolder
from hypotaxis.model.heads import check_weights, learnt_weights
from hypotaxis.model.panel import plain_name
from hypotaxis.model.parser import read_settings
from hypotaxis.model.settings import JointSettings
from hypotaxis.model.task import Task
from hypotaxis.model.weights import load_weights
from hypotaxis.training.onnx_files import read_weights

# Nothing reads the pooler, so it was not exported.
_NOT_EXPORTED = "reader.encoder.pooler."


@torch.no_grad()
def copy_trained_weights(
    folder: ModelFolder, network: nn.ModuleDict, settings: JointSettings, tasks: Sequence[Task]
) -> None:
    """For the stages that both have. An output layer's row is copied where both have its label."""
    stages = [stage for stage in folder.manifest.stages if stage in network]
    if settings.encoder.base:
        stored, weights = load_weights(folder), learnt_weights(network)
    else:
        files = {stage: read_weights(folder.file(f"{stage}.onnx")) for stage in stages}
        stored = {f"{stage}.{name}": weight for stage, own in files.items() for name, weight in own.items()}
        weights = dict(network.named_parameters())
    old_rows, new_rows = _output_rows(*read_settings(folder)), _output_rows(settings, tasks)
    for name, weight in weights.items():
        if name.partition(".")[0] not in stages or name.startswith(_NOT_EXPORTED):
            continue
        if name in stored and (layer := plain_name(name).rpartition(".")[0]) in new_rows:
            for row, label in enumerate(new_rows[layer]):
                if label in old_rows[layer]:
                    weight[row] = torch.tensor(stored[name][old_rows[layer].index(label)])
        else:
            check_weights({name: weight}, {name: stored[name]} if name in stored else {}, folder.path)
            weight.copy_(torch.tensor(stored[name]))


def _output_rows(settings: JointSettings, tasks: Sequence[Task]) -> dict[str, list[object]]:
    tags = settings.encoder.word_tags.items()
    rows: dict[str, list[object]] = {
        "reader.tags": [(name, n) for name, values in tags for n in range(values)]
    }
    return rows | {layer: own for task in tasks for layer, own in task.output_rows().items()}
