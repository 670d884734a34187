"""A recogniser's learning curves and the rankers' radar, as in the thesis."""

from collections.abc import Mapping, Sequence

import numpy as np

from aligncombo.core.drawing import COLOURS
from aligncombo.generation.weights import GRID
from aligncombo.report.pages import svg


def learning_curve(curve: Mapping[str, Sequence[float]]) -> str:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.6), layout="constrained")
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
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 6.4), layout="constrained")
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
