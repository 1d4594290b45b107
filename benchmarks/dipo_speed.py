"""Prints dipo's words a second on a JSON list of texts from standard input. `speed.py` runs it.

It needs an environment with `dipo==0.2.1`, and none of dipo's trained weights: heads cost the same
time whatever they have learnt. Untrained ones cut anywhere, though, and the tree's time depends on the
number of EDUs, so their cuts are replaced by as many as GUM has.
"""

import json
import sys
import time

import numpy as np
import torch
from dipo.rst.parsers.dmrst import configuration_dmrst, modeling_dmrst

EDU_WORDS = 8


def untrained_parser():
    kinds = ["rst"] * 25 + ["multinuc"] * 7
    config = configuration_dmrst.DMRSTConfig(
        model_name="answerdotai/ModernBERT-base",
        relation_types=[(f"label{number}", kind) for number, kind in enumerate(kinds)],
        segmentation=configuration_dmrst._SegmentationConfig(),
        train_dir="",
        dev_dir="",
    )
    return modeling_dmrst.DMRSTParser(config).eval()


def seconds(parser, text):
    segmenter = parser.segmenter

    def evenly(states):
        type(segmenter).predict_breaks(segmenter, states)
        count = np.clip(len(text.split()) // EDU_WORDS, 1, len(states))
        return [int(part[-1]) for part in np.array_split(np.arange(len(states)), count)]

    segmenter.predict_breaks = evenly
    start = time.perf_counter()
    parser.predict_from_text(text, break_at_paragraphs=False)
    return time.perf_counter() - start


if __name__ == "__main__":
    torch.set_num_threads(2)
    torch.manual_seed(0)
    texts, dipo = json.load(sys.stdin), untrained_parser()
    seconds(dipo, texts[0][:500])
    print(sum(len(text.split()) for text in texts) / sum(seconds(dipo, text) for text in texts))
