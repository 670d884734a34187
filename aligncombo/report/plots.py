"""A recogniser's learning curves and the rankers' radar, as in the thesis."""

from collections.abc import Mapping, Sequence

from aligncombo.generation.weights import GRID
from aligncombo.report.charts import Series, line_chart, radar_chart


def learning_curve(curve: Mapping[str, Sequence[float]]) -> str:
    held_out = list(zip(curve["pairs"], curve["held_out_error"], strict=True))
    trained = list(zip(curve["pairs"], curve["train_error"], strict=True))
    series = [
        Series("held-out pairs", held_out, held_out),
        Series("pairs trained on", trained, trained, dashed=True),
    ]
    return line_chart(series, "training pairs", "error rate, %", y_limits=(0, None))


def radar(rho_squared: Mapping[str, Sequence[float]]) -> str:
    """Figure 4.2: a spoke for each setting of the weights."""
    return radar_chart(
        {name.upper(): values for name, values in rho_squared.items()},
        [f"{w.grammaticality:g}, {w.meaning:g}" for w in GRID],
        "ρ² in %, by the weights of grammaticality and meaning; diversity has the rest",
    )
