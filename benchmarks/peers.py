"""`core.fit` against PyMC with nutpie, `eb_normal_means` against PyMARE, and `core.assess` by size."""

import time
import tracemalloc
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

import core
from benchmarks.measuring import duration, print_table, records, seconds
from tests.support.worlds import returns_in

EFFECTIVE_DRAWS = 4000
TUNE = 400
LONG_RUN = 10  # times 16 chains of 1,000 draws
STRATEGIES = 10


def compiled(x: np.ndarray, se: np.ndarray, prior: str, corr: Any) -> Any:
    """The normal model marginalised; the Student-t non-centred, with correlated errors whitened first."""
    import nutpie
    import pymc

    with pymc.Model() as model:
        m, tau = pymc.Flat("m"), pymc.HalfFlat("tau")
        if prior == "normal":
            pymc.Normal("x", m, pymc.math.sqrt(se**2 + tau**2), observed=x)
        else:
            theta = m + tau * pymc.StudentT("z", nu=4, sigma=0.5**0.5, shape=x.size)
            if corr is None:
                pymc.Normal("x", theta, se, observed=x)
            else:
                whiten = np.linalg.inv(np.linalg.cholesky(corr * np.outer(se, se)))
                pymc.Normal("x", pymc.math.dot(whiten, theta), 1, observed=whiten @ x)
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


def long_run(x: np.ndarray, se: np.ndarray, corr: Any) -> np.ndarray:
    rng = np.random.default_rng(0)
    runs = (core.gibbs_student_t(x, se, 1000, rng, 16, corr) for _ in range(LONG_RUN))
    return np.mean([run.theta.mean(axis=(0, 1)) for run in runs], axis=0)


def against_nutpie(managers: int, prior: str, correlated: bool = False) -> list[str]:
    (x, se), corr = records(managers), None
    if correlated:
        measured = core.measure(returns_in("clusters", np.random.default_rng(managers), managers, 60)[0])
        x, se, corr = measured.estimate, measured.se, measured.corr
    model, repeats = compiled(x, se, prior, corr), 1 if managers * (prior != "normal") > 500 else 3
    pilot = 3000
    draws = round(pilot * EFFECTIVE_DRAWS / peer_run(model, x, se, pilot)[1])
    peer, effective, means = sorted(
        (peer_run(model, x, se, draws) for _ in range(repeats)), key=lambda run: run[0]
    )[repeats // 2]
    ours = seconds(lambda: core.fit(x, se, prior, corr=corr).interval(), 21 if managers < 5000 else 7)
    mean = core.fit(x, se, prior, corr=corr).mean
    return [
        f"{managers:,}",
        prior + ", correlated" * correlated,
        duration(ours),
        duration(peer),
        f"{effective:,.0f}",
        f"{peer / ours:.0f}×",
        f"{np.abs(means - mean).max():.3f}",
        f"{np.abs(long_run(x, se, corr) - mean).max():.3f}" if correlated else "",
    ]


def against_pymare(managers: int) -> list[str]:
    from pymare import Dataset
    from pymare.estimators import VarianceBasedLikelihoodEstimator

    x, se = records(managers)
    peer = seconds(lambda: VarianceBasedLikelihoodEstimator(method="REML").fit_dataset(Dataset(x, se**2)), 11)
    ours = seconds(lambda: core.eb_normal_means(x, se), 21)
    return [f"{managers:,}", duration(ours), duration(peer), f"{peer / ours:.1f}×"]


def processor_seconds(several: list[core.Records]) -> float:
    """The median, for the default model with every interval."""
    times = [time.process_time()]
    while several:
        core.assess(several.pop()).interval()
        times.append(time.process_time())
    return float(np.median(np.diff(times)))


def default_model(managers: int) -> list[str]:
    """From measured records that have cached nothing, without labels and with them."""
    returns, cells = returns_in("ragged", np.random.default_rng(managers), managers)[0], []
    for labels in (None, pd.Series(np.arange(managers) % STRATEGIES, returns.columns)):
        measured = core.measure(returns, strategies=labels)
        cells += [
            duration(processor_seconds(each))
            for each in ([replace(measured) for _ in range(5)], [measured] * 5)
        ]
    tracemalloc.start()
    core.assess(replace(measured)).interval()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [f"{managers:,}", *cells, f"{peak / 1e6:.3g} MB"]


def run() -> None:
    headers = ["Managers", "First fit", "Refit", "Labelled: first fit", "Refit", "Peak memory"]
    print_table(headers, map(default_model, (50, 250, 1000, 1001, 5000, 50_000)))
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
        "To a long Gibbs run",
    ]
    cases = [(k, prior, False) for prior in ("normal", "student-t") for k in (50, 500, 5000)]
    cases += [(k, "student-t", True) for k in (50, 250)]
    print_table(headers, (against_nutpie(*case) for case in cases))
    print_table(["Managers", "`eb_normal_means`", "PyMARE", "Ratio"], map(against_pymare, (50, 500, 5000)))
