import numpy as np
import pytest

from components.figures import review as figures
from components.figures.labels import HEIGHT, LETTER, LINE, WIDTH
from components.figures.style import axis, figure, label, movable
from tests.support.reviews import review_from
from tests.support.worlds import returns_in


def heights(*labels):
    layout = figure([], axis(span=(0, 10)), axis(span=(0, HEIGHT)), list(labels))["layout"]
    return [each["y"] for each in layout["annotations"]]


def test_an_earlier_label_gives_way_by_the_shorter_road():
    assert heights(label(1, 104, "Mean"), label(1, 100, "Focus")) == pytest.approx([100 + LINE, 100])
    assert heights(label(1, 96, "Mean"), label(1, 100, "Focus")) == pytest.approx([100 - LINE, 100])


def test_a_label_is_not_pushed_off_the_plot():
    assert heights(label(1, 0, "Mean"), label(1, 4, "Focus")) == pytest.approx([4 + LINE, 4])


def test_labels_side_by_side_stay_put():
    assert heights(label(5, 100, "Mean", side="right"), label(5, 100, "Focus")) == [100, 100]


def test_labels_keep_their_places_as_a_trace():
    labels = [
        label(2, 50, "Mean", yshift=10),
        label(1, 1, "Note", side="right", level="top", xref="paper", yref="paper"),
    ]
    (trace,) = movable(figure([], axis(span=(0, 10)), axis(span=(0, HEIGHT)), labels))["data"]
    assert trace["textposition"] == ["top right", "bottom left"]
    assert (trace["x"][0], trace["y"][0]) == pytest.approx((2, 60))
    assert 9.9 < trace["x"][1] < 10 and HEIGHT - 2 < trace["y"][1] < HEIGHT


@pytest.mark.parametrize("tau", [None, 0, 0.1])
@pytest.mark.parametrize("seed", range(6))
def test_the_platform_mean_is_not_printed_over_a_manager(seed, tau):
    review = review_from(returns_in("ragged", np.random.default_rng(seed))[0].to_csv(), tau=tau)
    layout = figures.shrinkage(review).figure["layout"]
    mean = next(each for each in layout["annotations"] if "Platform mean" in each["text"])
    span = np.ptp(layout["xaxis"]["range"])
    along = (review.records.raw - mean["x"]) * WIDTH / span * (1 if mean["xanchor"] == "left" else -1)
    above = (review.posterior.mean - mean["y"]) * HEIGHT / span - mean.get("yshift", 0)
    away = above if mean["yanchor"] == "bottom" else -above
    assert not ((along < LETTER * len(mean["text"])) & (away > -3) & (away < LINE + 3)).any()
