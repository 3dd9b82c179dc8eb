"""The sentence encoder of the `semantic` extra: a small ONNX model, downloaded once from the model hub."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol

from skillbank.core.errors import ToolError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

MODEL = "Xenova/all-MiniLM-L6-v2"
# The drafter's weights were trained on this revision's vectors.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DIMENSIONS = 384
_MAX_TOKENS = 256
_EXTRA = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> "Vectors":
        """A unit vector for each text."""

    def tuned(self, parameters: Mapping[str, Sequence[float]]) -> "Encoder":
        """The same model with other values for the named biases and layer norms."""


def load_encoder() -> Encoder | None:
    """None without the `semantic` extra, or with SMB_SEMANTIC=0. Nothing is fetched or loaded before its first use."""
    if os.environ.get("SMB_SEMANTIC") == "0" or not all(map(find_spec, _EXTRA)):
        return None
    return OnnxEncoder()


class OnnxEncoder:
    def __init__(self, parameters: Mapping[str, Sequence[float]] | None = None) -> None:
        self._parameters = parameters or {}

    def tuned(self, parameters: Mapping[str, Sequence[float]]) -> Encoder:
        return OnnxEncoder(parameters)

    def encode(self, texts: Sequence[str]) -> "Vectors":
        import numpy as np

        means = np.array([self._states(text).mean(axis=0) for text in texts], np.float32).reshape(-1, DIMENSIONS)
        units: Vectors = means / np.linalg.norm(means, axis=1, keepdims=True)
        return units

    def _states(self, text: str) -> "Vectors":
        import numpy as np

        # One text a run: the model quantises each batch as a whole, so a text's vector would depend on the others.
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Vectors = self._session.run(None, inputs)[0][0]
        return states

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer = _open("tokenizer.json", Tokenizer.from_file)
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MAX_TOKENS)
        return tokenizer

    @cached_property
    def _session(self) -> Any:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read on import; the API's own switch comes too late.
        import numpy as np
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Sentences are too short to gain from more.
        options.log_severity_level = 3
        # Kept on self, because the session borrows their memory.
        self._initializers = {
            name: onnxruntime.OrtValue.ortvalue_from_numpy(np.array(values, np.float32))
            for name, values in self._parameters.items()
        }
        for name, value in self._initializers.items():
            options.add_initializer(name, value)
        return _open(
            "onnx/model_quantized.onnx",
            lambda path: onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"]),
        )


def _open(file: str, load: Callable[[str], Any]) -> Any:
    path = _fetch(file)
    try:
        return load(path)
    except Exception as error:  # Neither library has a narrower class for a damaged file.
        raise ToolError(
            f"The encoder's file {path} cannot be loaded. Delete it to download it again, or set SMB_SEMANTIC=0."
        ) from error


def _fetch(file: str) -> str:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(MODEL, file, revision=REVISION), str):
        return cached
    try:
        return hf_hub_download(MODEL, file, revision=REVISION)
    except Exception as error:  # The hub's client raises its own, its HTTP library's and the system's errors.
        raise ToolError(
            f"Cannot download the encoder {MODEL} (23 MB, needed once): {type(error).__name__}. "
            "Connect to the network and try again, or set SMB_SEMANTIC=0 to work without it."
        ) from error
