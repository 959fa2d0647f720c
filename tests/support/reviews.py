from core.review.assumptions import Assumptions
from core.review.dataset import load
from core.review.review import Review
from core.source import SEEDED, Source

AWKWARD_NAMES = ["007", "7", "NA", "Société <b>A&B</b>", "=1+1"]


def summary_csv(sharpes, names=None, years=3):
    names = names or [f"Fund {number}" for number in range(len(sharpes))]
    return "name,sharpe,years\n" + "".join(
        f"{name},{x},{years}\n" for name, x in zip(names, sharpes, strict=True)
    )


def review_from(text, options=None, **assumptions):
    return Review(
        load(Source("file", "test.csv", text if isinstance(text, bytes) else text.encode(), options or {})),
        Assumptions(**assumptions),
    )


def seeded_review(**assumptions):
    return Review(load(SEEDED), Assumptions(**assumptions))
