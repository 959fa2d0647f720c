import pytest

from components.figures.labels import HEIGHT, LINE
from components.figures.style import axis, figure, label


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
