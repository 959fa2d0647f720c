"""`core.fit` against PyMC with nutpie, and `eb_normal_means` against PyMARE."""

import time
from importlib.util import find_spec
from typing import Any

import numpy as np

import core
from benchmarks.measuring import duration, print_table, records, seconds

EFFECTIVE_DRAWS = 4000
TUNE = 400


def compiled(x: np.ndarray, se: np.ndarray, prior: str) -> Any:
    """The normal model marginalised; the Student-t non-centred."""
    import nutpie
    import pymc

    with pymc.Model() as model:
        m, tau = pymc.Flat("m"), pymc.HalfFlat("tau")
        if prior == "normal":
            pymc.Normal("x", m, pymc.math.sqrt(se**2 + tau**2), observed=x)
        else:
            pymc.Normal("x", m + tau * pymc.StudentT("z", nu=4, sigma=0.5**0.5, shape=x.size), se, observed=x)
    return nutpie.compile_pymc_model(model)


def peer_run(model: Any, x: np.ndarray, se: np.ndarray, draws: int) -> tuple[float, float, np.ndarray]:
    """Seconds to every manager's mean and interval; the effective draws of τ; and the means."""
    import nutpie

    start = time.perf_counter()
    trace = nutpie.sample(
        model, draws=draws, tune=TUNE, chains=2, cores=2, seed=1, progress_bar=False, save_warmup=False
    ).posterior
    m, tau = (trace[name].values.reshape(-1, 1) for name in ("m", "tau"))
    if "z" in trace:
        theta = m + tau * trace["z"].values.reshape(-1, x.size)
    else:
        gain = tau**2 / (tau**2 + se**2)
        theta = m + gain * (x - m) + np.sqrt(gain) * se * np.random.default_rng(0).standard_normal(gain.shape)
    means, _ = theta.mean(axis=0), np.quantile(theta, [0.025, 0.975], axis=0)
    return time.perf_counter() - start, core.ess(trace["tau"].values), means


def against_nutpie(managers: int, prior: Any) -> list[str]:
    x, se = records(managers)
    model, repeats = compiled(x, se, prior), 1 if managers * (prior != "normal") > 500 else 3
    pilot = 3000
    draws = round(pilot * EFFECTIVE_DRAWS / peer_run(model, x, se, pilot)[1])
    peer, effective, means = sorted(
        (peer_run(model, x, se, draws) for _ in range(repeats)), key=lambda run: run[0]
    )[repeats // 2]
    ours = seconds(lambda: core.fit(x, se, prior).interval(), 21 if managers < 5000 else 7)
    gap = np.abs(means - core.fit(x, se, prior).mean).max()
    return [
        f"{managers:,}",
        prior,
        duration(ours),
        duration(peer),
        f"{effective:,.0f}",
        f"{peer / ours:.0f}×",
        f"{gap:.3f}",
    ]


def against_pymare(managers: int) -> list[str]:
    from pymare import Dataset
    from pymare.estimators import VarianceBasedLikelihoodEstimator

    x, se = records(managers)
    peer = seconds(lambda: VarianceBasedLikelihoodEstimator(method="REML").fit_dataset(Dataset(x, se**2)), 11)
    ours = seconds(lambda: core.eb_normal_means(x, se), 21)
    return [f"{managers:,}", duration(ours), duration(peer), f"{peer / ours:.1f}×"]


def run() -> None:
    if not all(map(find_spec, ("nutpie", "pymc", "pymare"))):
        print("Skipped: install benchmarks/requirements.txt.")
        return
    headers = [
        "Managers",
        "Prior",
        "`core.fit`",
        "PyMC + nutpie",
        "Its effective draws",
        "Ratio",
        "Largest gap in means",
    ]
    print_table(
        headers, (against_nutpie(k, prior) for prior in ("normal", "student-t") for k in (50, 500, 5000))
    )
    print_table(["Managers", "`eb_normal_means`", "PyMARE", "Ratio"], map(against_pymare, (50, 500, 5000)))
