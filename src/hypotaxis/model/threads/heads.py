"""Word similarity. It has no weights, but as a stage it keeps to the allowed threads, as NumPy would not."""

from torch import Tensor, nn

from hypotaxis.model.threads.inputs import KinWeights

_UNRELATED_COSINE = 0.2


class Kinship(nn.Module):
    def forward(self, queries: Tensor, keys: Tensor, weights: Tensor) -> KinWeights:
        return KinWeights((queries @ keys.transpose(0, 1) - _UNRELATED_COSINE).relu() @ weights)
