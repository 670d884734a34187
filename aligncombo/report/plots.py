"""A recogniser's learning curves and the rankers' radar, as in the thesis."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from aligncombo.core.drawing import COLOURS
from aligncombo.generation.weights import GRID
from aligncombo.report.pages import svg
from aligncombo.storage.cache import writable_cache


def new_figure(width: float, height: float) -> Any:
    """A figure of that size in inches. matplotlib's list of fonts goes in our cache."""
    os.environ.setdefault("MPLCONFIGDIR", str(writable_cache() / "matplotlib"))
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def learning_curve(curve: Mapping[str, Sequence[float]]) -> str:
    figure = new_figure(6, 3.6)
    axes = figure.subplots()
    axes.plot(
        curve["pairs"], curve["held_out_error"], "o-", color=COLOURS[0], label="held-out pairs"
    )
    axes.plot(
        curve["pairs"], curve["train_error"], "s--", color=COLOURS[1], label="pairs trained on"
    )
    axes.set(xlabel="training pairs", ylabel="error rate, %", ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    return svg(figure)


def radar(rho_squared: Mapping[str, Sequence[float]]) -> str:
    """Figure 4.2: a spoke for each setting of the weights."""
    figure = new_figure(6.4, 6.4)
    axes = figure.add_subplot(projection="polar", theta_offset=np.pi / 2, theta_direction=-1)
    angles = np.linspace(0, 2 * np.pi, len(GRID) + 1)
    for k, (name, values) in enumerate(rho_squared.items()):
        style = ("o-", "s--", "^:")[k]
        axes.plot(angles, [*values, values[0]], style, ms=4, color=COLOURS[k], label=name.upper())
    axes.set_xticks(angles[:-1], [f"{w.grammaticality:g}, {w.meaning:g}" for w in GRID], size=8)
    axes.set(ylim=(0, 100), rlabel_position=180)
    axes.set_title(
        "ρ² in %, by the weights of grammaticality and meaning; diversity has the rest", size=10
    )
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return svg(figure)
