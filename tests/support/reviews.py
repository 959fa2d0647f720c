from core.platform.roster import ids_of
from core.review.dataset import load
from core.review.review import Review
from core.source import SEEDED, Bundle, Source

AWKWARD_NAMES = ["007", "7", "NA", "Société <b>A&B</b>", "=1+1"]


def summary_csv(sharpes, names=None, years=3):
    names = names or [f"Fund {number}" for number in range(len(sharpes))]
    return "name,sharpe,years\n" + "".join(
        f"{name},{x},{years}\n" for name, x in zip(names, sharpes, strict=True)
    )


def id_of(name):
    return ids_of([name])[0]


def review_from(text, options=None, **settings):
    content = text if isinstance(text, bytes) else text.encode()
    return Review.of(load(Bundle.of(Source("file", "test.csv", content, options or {}))), settings)


def seeded_review(**settings):
    return Review.of(load(SEEDED), settings)
