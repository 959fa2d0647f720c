"""Performance as plain data, which is the command line's JSON."""

from dataclasses import fields
from typing import Any

from core.arrays import Floats
from core.performance.exposures import betas_of
from core.performance.performance import Performance
from core.performance.periods import ends
from core.performance.results import Results
from core.report.figures import finite
from core.report.flags import flag_sentences
from core.report.performance import platform_basis, platform_cautions, platform_headline


def _arrays(results: Results) -> dict[str, Floats]:
    return {spec.name: getattr(results, spec.name) for spec in fields(results)}


def _row(figures: dict[str, Floats], row: int) -> dict[str, float | None]:
    return {name: finite(float(values[row])) for name, values in figures.items()}


def manager_performance(performance: Performance) -> dict[str, Floats]:
    """Every figure given for each manager, by its name in the JSON."""
    exposures, shrunk = performance.exposures, performance.exposures.shrunk
    return _arrays(performance.results) | {
        "weight": performance.pro_forma.today,
        "risk_share": performance.pro_forma.risk_shares,
        "contribution": performance.contributions.points,
        "beta": exposures.beta,
        "explained": exposures.regression.explained,
        "alpha": exposures.regression.alpha,
        "alpha_mean": shrunk.mean,
        "alpha_low": shrunk.low,
        "alpha_high": shrunk.high,
    }


def _platform(performance: Performance) -> dict[str, Any]:
    track = performance.platform
    figures = _arrays(track.results)
    betas = {
        name: finite(float(beta))
        for names, fit in betas_of(performance.cast, performance.pro_forma.returns)
        for name, beta in zip(names, fit.betas[0], strict=True)
    }
    return _row(figures, 0) | {
        "headline": platform_headline(performance),
        "basis": f"{platform_basis(performance)} {platform_cautions(performance)}".strip(),
        "benchmark": {"name": track.names[1]} | _row(figures, 1) if len(track.names) > 1 else None,
        "betas": betas,
    }


def performance_report(performance: Performance) -> dict[str, Any]:
    roster, returns, figures = (
        performance.roster,
        performance.managers.returns,
        manager_performance(performance),
    )
    return {
        "as_of": str(ends(returns)[-1]) if returns.dated else None,
        "platform": _platform(performance),
        "managers": [
            {"name": name, "id": roster.ids[row], "beta_to": performance.exposures.market_name(row) or None}
            | _row(figures, row)
            | {
                "flags": flag_sentences(performance, row),
                "flag_kinds": [flag.kind for flag in performance.flags.get(row, [])],
            }
            for row, name in enumerate(roster.names)
        ],
        "not_counted": list(performance.cast.unusable),
    }
