import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.numerals import typed_number
from core.review.policy import Policy


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("2,5", "plain", 2.5),
        ("0,125", "plain", 0.125),
        (" −0.3 ", "plain", -0.3),
        ("1,250", "money", 1250),
        ("1.250,5", "money", 1250.5),
        ("1 250", "whole", 1250),
        ("15%", "percent", 15),
        ("7,5 %", "percent", 7.5),
        ("$50m", "money", 50_000_000),
        ("£4.1M", "money", 4_100_000),
        ("1.2 billion", "money", 1_200_000_000),
    ],
)
def test_ordinary_spellings(text, unit, value):
    assert typed_number(text, "It", unit) == value


@pytest.mark.parametrize(
    ("text", "unit", "reason"),
    [
        ("soon", "plain", "a number"),
        ("", "plain", "a number"),
        ("nan", "plain", "a number"),
        ("1e999", "plain", "a number"),
        ("1,2,3", "money", "a number"),
        ("2.5", "whole", "a whole number"),
        ("15%", "money", "not a percentage"),
        ("6m", "plain", "not an amount of money"),
        ("$15", "percent", "not an amount of money"),
    ],
)
def test_what_could_mean_something_else_is_refused(text, unit, reason):
    with pytest.raises(InputError, match=f"It must be.* {reason}"):
        typed_number(text, "It", unit)


def test_beside_amounts_in_millions():
    read = [typed_number(text, "It", "money", in_millions=True) for text in ("$50m", "1.2bn", "500k", "50")]
    assert read == [50, 1200, 0.5, 50]


def test_settings_are_read_the_same_way():
    assert Policy.parse({"cap": "15%", "multiple": "1,5"}).changed() == {"cap": 15, "multiple": 1.5}


@given(st.integers(-(10**12), 10**12))
def test_either_convention_gives_the_amount(cents):
    english = f"{cents / 100:,.2f}"
    for text in (english, english.translate(str.maketrans(",.", ".,"))):
        assert typed_number(text, "It", "money") == cents / 100
