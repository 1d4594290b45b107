"""Runs a model's stages in ONNX Runtime."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import onnxruntime

from hypotaxis.parallel import ordered_map
from hypotaxis.runtime.scorer import Array


class OnnxScorer:
    """Each call runs on one thread, and calls run side by side.

    That is faster than sharing out a small matrix product, and it makes every result independent
    of the number of threads.
    """

    def __init__(self, folder: Path, threads: int) -> None:
        self._folder, self._threads = folder, threads
        self._sessions: dict[str, Any] = {}
        self._opening = threading.Lock()
        self._cores = threading.Semaphore(threads)

    def run(self, stage: str, /, **inputs: Array) -> Sequence[Array]:
        session = self._session(stage)
        with self._cores:
            outputs: Sequence[Array] = session.run(None, inputs)
        return outputs

    def run_each(self, stage: str, batches: Iterable[dict[str, Array]]) -> Iterator[Sequence[Array]]:
        return ordered_map(lambda inputs: self.run(stage, **inputs), batches, self._threads)

    def _session(self, stage: str) -> Any:
        with self._opening:
            if stage not in self._sessions:
                onnxruntime.disable_telemetry_events()
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = 1
                options.log_severity_level = 3
                # These would keep a plan for every input length, and the memory of the largest.
                options.enable_mem_pattern = False
                options.enable_cpu_mem_arena = stage == "reader"
                path = str(self._folder / f"{stage}.onnx")
                # The fused sum and norm takes five times as long as the two apart.
                self._sessions[stage] = onnxruntime.InferenceSession(
                    path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
                )
            return self._sessions[stage]
