"""Where the networks run. The choice is kept in the environment, which workers inherit."""

import os
import sys
from contextlib import redirect_stdout
from typing import Any

from aligncombo.core.errors import AligncomboError, unknown

VARIABLE = "ALIGNCOMBO_DEVICE"
PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
NO_GPU = (
    "onnxruntime cannot use a GPU here; install onnxruntime-gpu in its place, with the CUDA "
    "libraries that it asks for, or use --device cpu"
)


def choose(name: str | None) -> None:
    if name is not None:
        os.environ[VARIABLE] = _checked(name)


def chosen() -> str:
    return _checked(os.environ.get(VARIABLE) or "cpu")


def session(device: str, *arguments: Any, **options: Any) -> Any:
    """An `onnxruntime.InferenceSession` that runs on this device or not at all."""
    import onnxruntime

    provider = PROVIDERS[device]
    with redirect_stdout(sys.stderr):  # onnxruntime prints its troubles where our results go
        if device == "cuda":
            onnxruntime.preload_dlls()  # finds the CUDA libraries that pip installed
        made = onnxruntime.InferenceSession(*arguments, providers=[provider], **options)
    # Where CUDA's libraries fail to load, onnxruntime goes on with the processor.
    if provider not in made.get_providers():
        raise AligncomboError(NO_GPU)
    made.disable_fallback()
    return made


def _checked(name: str) -> str:
    if (device := name.lower()) not in PROVIDERS:
        raise unknown("device", name, list(PROVIDERS))
    if device != "cpu":
        import onnxruntime

        if PROVIDERS[device] not in onnxruntime.get_available_providers():
            raise AligncomboError(NO_GPU)
    return device
