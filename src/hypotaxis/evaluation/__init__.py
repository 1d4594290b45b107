"""Scores. Each document pair gives additive counts, which also feed the significance tests."""

from hypotaxis.evaluation.report import evaluate
from hypotaxis.evaluation.significance import compare

__all__ = ["compare", "evaluate"]
