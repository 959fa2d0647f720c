import pytest

from core.phrases import money, points


@pytest.mark.parametrize(
    ("amount", "unit", "said"),
    [
        (65_138_172, "$", "$65.1m"),
        (-1_323_000_000, "£", "−£1,323m"),
        (2_500_000, "CHF", "2.5m CHF"),
        (2_500_000, "", "2.5m"),
        (291_741, "$", "$291,741"),
        (12.5, "$m", "$12.5m"),
        (1_250_000, "$k", "$1,250,000k"),
    ],
)
def test_money_is_said_as_a_committee_would(amount, unit, said):
    assert money(amount, unit) == said


def test_a_change_in_sharpe_ratio_never_has_four_places():
    assert [points(each) for each in (0.163, -0.031, 0.0042, 0.0003)] == [
        "+0.16",
        "−0.03",
        "+0.004",
        "+0.000",
    ]
