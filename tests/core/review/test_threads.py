from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from core.model.model import Model
from tests.support.reviews import seeded_review


def test_one_fit_does_not_wait_for_another(monkeypatch):
    both_fitting = Barrier(2, timeout=10)
    monkeypatch.setattr(Model, "fit", lambda *_: both_fitting.wait() + 1)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda review: review.posterior, [seeded_review(), seeded_review()])) == [1, 2]
