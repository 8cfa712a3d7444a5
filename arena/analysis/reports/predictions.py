"""What a learner's model predicted, against the truth."""

import numpy as np

from arena.analysis.reports.charts import COLOURS, GREY, Figure, rounded
from storage.training import Predictions


def predictions_chart(predictions: Predictions) -> Figure:
    truth, predicted = (rounded(np.array(each, float).tolist()) for each in predictions)
    known = [value for value in truth if value is not None]
    ends = [min(known, default=0), max(known, default=0)]
    perfect = {"mode": "lines", "line": {"color": GREY, "width": 1}, "hoverinfo": "skip"}
    points = {
        "mode": "markers",
        "marker": {"size": 4, "color": COLOURS[0], "opacity": 0.5, "line": {"width": 0}},
        "hovertemplate": "%{y} for a true %{x}<extra></extra>",
    }
    return {
        "data": [perfect | {"x": ends, "y": ends}, points | {"x": truth, "y": predicted}],
        "layout": {"xaxis": {"title": {"text": "True"}}, "yaxis": {"title": {"text": "Predicted"}}},
    }
