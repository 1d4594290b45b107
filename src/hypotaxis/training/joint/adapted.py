"""Training heads and low-rank adapters on a large encoder, whose lower layers run only once."""

from pathlib import Path
from typing import Any

import numpy as np
from torch import nn

from hypotaxis.document import Document
from hypotaxis.model.recipe import AdaptedRecipe
from hypotaxis.model.weights import save_weights
from hypotaxis.nn.adapters import LowerLayerCache, add_adapters
from hypotaxis.systems.adapted import AdaptedSettings
from hypotaxis.training.joint.calibration import calibrated
from hypotaxis.training.joint.learner import JointLearner

_ONLY_FOR_TRAINING = ("syntax.", "head_finder.")


class AdaptedLearner(JointLearner):
    recipe: AdaptedRecipe

    def choose_trained_weights(self, encoder: Any) -> None:
        recipe = self.recipe
        layers = add_adapters(
            encoder, recipe.encoder.frozen_layers, max(recipe.encoder.layers), recipe.encoder.adapter_rank
        )
        if not (recipe.encoder.frozen_layers and recipe.inputs_repeat):
            return
        LowerLayerCache(encoder, layers[: recipe.encoder.frozen_layers])
        # Dropout below the adapters would be remembered along with the states.
        upper = set(layers[recipe.encoder.frozen_layers :].modules())
        for module in encoder.modules():
            if isinstance(module, nn.Dropout) and module not in upper:
                module.p = 0

    def export(self, folder: Path, dev: list[Document]) -> AdaptedSettings:
        self.network.reader.in_bfloat16 = False
        trained = {name: p for name, p in self.trained().items() if not name.startswith(_ONLY_FOR_TRAINING)}
        save_weights(
            folder, {name: p.detach().cpu().numpy().astype(np.float16) for name, p in trained.items()}
        )
        own = self.recipe.model_dump(include={"encoder", "frozen_layers", "adapter_rank"})
        return AdaptedSettings(**calibrated(self.system(), dev).model_dump(), **own)
