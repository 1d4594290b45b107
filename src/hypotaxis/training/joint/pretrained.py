"""What training starts from: an encoder on the Hugging Face hub, or a trained model."""

import json
from dataclasses import dataclass, field
from typing import Any

import transformers
from torch import Tensor

from hypotaxis.errors import ModelError
from hypotaxis.features.subwords import SubwordEncoder
from hypotaxis.files import read_text
from hypotaxis.model.folder import open_model
from hypotaxis.nn.joint import JointNetwork
from hypotaxis.systems.joint import loading
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.training.joint.onnx_files import read_weights

ENCODER_CONFIG = "encoder.json"


@dataclass(frozen=True)
class Pretrained:
    encoder: Any
    subwords: SubwordEncoder
    settings: JointSettings | None = None
    weights: dict[str, Tensor] = field(default_factory=dict)

    def initialise(self, network: JointNetwork, settings: JointSettings) -> None:
        """Copy a trained model's weights. An output row is copied where both have its label."""
        if self.settings is None:
            return
        own = network.state_dict()
        old_outputs, new_outputs = _outputs(self.settings), _outputs(settings)
        for name, weight in self.weights.items():
            layer = name.rpartition(".")[0]
            if layer in new_outputs:
                for row, label in enumerate(new_outputs[layer]):
                    if label in old_outputs[layer]:
                        own[name][row] = weight[old_outputs[layer].index(label)]
            elif name in own:
                own[name].copy_(weight)


def _outputs(settings: JointSettings) -> dict[str, list[object]]:
    """What the rows of each output layer stand for."""
    return {
        "labels.by_halves.2": [*settings.labels, "continues"],
        "labels.by_heads.2": [*settings.labels],
        "senses.inserted": [*settings.inserted],
        **{f"senses.{name}": [*settings.senses] for name in ("shared", "explicit", "implicit")},
    }


def load_trained(name: str) -> Pretrained:
    """The weights are read back from the ONNX files, so a model needs no second copy of them."""
    folder = open_model(name)
    if folder.manifest.system != "joint":
        raise ModelError(f"{name} is not a model of this recipe's system. Use start_from=default.")
    system = loading.load(folder, 1)
    library: Any = transformers
    config = library.AutoConfig.for_model(**json.loads(read_text(folder.file(ENCODER_CONFIG))))
    weights = {
        f"{stage}.{key}": weight
        for stage in loading.STAGES
        for key, weight in read_weights(folder.file(f"{stage}.onnx")).items()
    }
    return Pretrained(library.AutoModel.from_config(config), system.subwords, system.settings, weights)
