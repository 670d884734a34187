"""Keeps the libraries that we use from reporting on their use."""

import os

_SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")


def switch_off() -> None:
    """A library reads its switch when it is imported. Workers inherit the switches."""
    for name in _SWITCHES:
        os.environ.setdefault(name, "1")
