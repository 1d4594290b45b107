"""From words to their states: subwords, windows, and the encoder in ONNX or in torch."""
