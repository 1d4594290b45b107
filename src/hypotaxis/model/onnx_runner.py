"""Runs a model's stages in ONNX Runtime."""

import threading
from typing import Any

import onnxruntime

from hypotaxis.model.folder import ModelFolder, damaged
from hypotaxis.model.stage import Gives, Runner, Stage, Takes


class OnnxRunner(Runner):
    def __init__(self, folder: ModelFolder, threads: int) -> None:
        super().__init__(threads)
        self._folder = folder
        self._sessions: dict[str, Any] = {}
        self._opening = threading.Lock()

    def _call(self, stage: Stage[Takes, Gives], inputs: Takes) -> Gives:
        with self._opening:
            if stage.name not in self._sessions:
                self._sessions[stage.name] = self._open(stage)
        return stage.gives._make(self._sessions[stage.name].run(self._outputs(stage), inputs._asdict()))

    def _outputs(self, stage: Stage[Any, Any]) -> list[str]:
        stored_as = self._folder.manifest.output_names.get(stage.name, {})
        return [stored_as.get(name, name) for name in stage.gives._fields]

    def _open(self, stage: Stage[Any, Any]) -> Any:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # These would keep a plan for every input length, and the memory of the largest.
        options.enable_mem_pattern = False
        options.enable_cpu_mem_arena = stage.is_encoder
        path = self._folder.file(f"{stage.name}.onnx")
        # The fused sum and norm takes five times as long as the two apart.
        session = onnxruntime.InferenceSession(
            str(path), options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        found = {port.name for port in (*session.get_inputs(), *session.get_outputs())}
        if odd := found ^ {*stage.takes._fields, *self._outputs(stage)}:
            raise damaged(self._folder.path, f"{path.name} and its stage differ in `{min(odd)}`")
        return session
