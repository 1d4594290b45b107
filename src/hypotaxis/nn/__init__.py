"""The torch modules. Only training imports them; parsing runs their ONNX exports."""
