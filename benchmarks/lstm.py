"""CPU time of torch's LSTM, as a multiple of that of the papers' own, for one pass forward and back."""

import time
import timeit

import numpy as np
import torch
from common import table
from torch.nn.utils.rnn import pack_sequence, pad_sequence

from hypotaxis.papers.lstm import BiLstm

# The width of the inputs and of the states, the sequences in a batch, and their mean length.
BATCHES = {"A document's EDUs": (50, 200, 150, 8), "Paragraphs": (370, 150, 35, 75)}


def ratios(inputs, hidden, count, mean):
    lengths = torch.from_numpy(np.random.default_rng(0).gamma(2, mean / 2, count).astype(int) + 1)
    items = torch.randn(int(lengths.sum()), inputs)
    ours, theirs = BiLstm(inputs, hidden), torch.nn.LSTM(inputs, hidden, bidirectional=True)
    parts = items.split(lengths.tolist())

    def seconds(forward):
        return min(timeit.repeat(lambda: forward().sum().backward(), timer=time.process_time, number=1))

    own = seconds(lambda: ours(items, lengths))
    packed = seconds(lambda: theirs(pack_sequence(parts, enforce_sorted=False))[0].data)
    return packed / own, seconds(lambda: theirs(pad_sequence(parts))[0]) / own


if __name__ == "__main__":
    torch.set_num_threads(1)
    print(table(["Batch", "Packed", "Padded"], [[name, *ratios(*sizes)] for name, sizes in BATCHES.items()]))
