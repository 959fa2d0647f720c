import numpy as np
import pandas as pd
import pytest

from core.performance import likeness


@pytest.mark.parametrize("seed", range(5))
def test_the_search_by_blocks_finds_what_the_whole_matrix_shows(monkeypatch, seed):
    monkeypatch.setattr(likeness, "BLOCK", 7)
    rng = np.random.default_rng(seed)
    total, families, among = (
        rng.normal(size=(30, 40)),
        rng.integers(3 + 9 * seed, size=40),
        rng.random(40) < 0.9,
    )
    matrix = np.where((families[:, None] != families) & among, np.corrcoef(total.T), -2)
    other, alike = likeness.closest(total, among, families)
    assert np.array_equal(other, np.where(among, matrix.argmax(axis=1), -1))
    assert alike[among] == pytest.approx(matrix.max(axis=1)[among])


def test_a_fund_with_only_its_own_classes_for_company_is_like_nobody():
    total = np.random.default_rng(0).normal(size=(30, 3))
    other, alike = likeness.closest(total, np.ones(3, dtype=bool), np.zeros(3, dtype=int))
    assert (other == -1).all() and np.isnan(alike).all()


def test_correlations_are_pairwise_and_a_constant_has_none():
    rng = np.random.default_rng(0)
    total = np.where(rng.random((60, 4)) < 0.2, np.nan, rng.normal(0.004, [0.03, 0.01, 1e-5, 0], (60, 4)))
    expected = pd.DataFrame(total).corr().to_numpy()[0, :3]
    found = likeness.correlations(total[:, [0]], total)[0]
    assert found[:3] == pytest.approx(expected) and np.isnan(found[3])
    assert likeness.correlation_matrix(total)[0] == pytest.approx(found, nan_ok=True)
