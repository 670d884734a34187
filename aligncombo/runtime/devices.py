"""Where the networks run. The choice is kept in the environment, which workers inherit."""

import os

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


def _checked(name: str) -> str:
    if (device := name.lower()) not in PROVIDERS:
        raise unknown("device", name, list(PROVIDERS))
    if device != "cpu":
        import onnxruntime

        if PROVIDERS[device] not in onnxruntime.get_available_providers():
            raise AligncomboError(NO_GPU)
    return device
