"""The walk-forward test on public panels of real returns, which are not part of the project.

python -m benchmarks.panels [FOLDER]
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.measuring import print_table
from core.evidence.backtest import Backtest
from core.model.model import Model
from core.posterior.families.normal import NormalPrior
from tests.support.panels import PANELS, figures, walked

USUAL_FOLDER = Path(__file__).parents[2] / "shared" / "data"
DRAWS = 30
SEED = 2029  # used for no choice in the method


def best_line(result: Backtest) -> float:
    """The error of the best straight line on the record, chosen with the outcomes in hand."""
    records, outcomes, weights = np.hstack(
        [
            [trial.forecast[0, seen], trial.outcome[seen], trial.years[seen] / trial.years[seen].sum()]
            for trial in result.trials
            for seen in [~np.isnan(trial.outcome)]
        ]
    )
    line = np.polynomial.Polynomial.fit(records, outcomes, 1, w=np.sqrt(weights))
    return np.average((line(records) - outcomes) ** 2, weights=weights) / result.error[1]


def row(name: str, folder: Path) -> list[str]:
    results = [
        walked(name, folder, model, DRAWS, SEED) for model in (Model(), Model(NormalPrior(), plain=True))
    ]
    cells = [(f"{error:.3f}", f"{bias:+.2f}", f"{held:.1%}") for error, bias, held in map(figures, results)]
    return [name, str(len(results[0].trials)), *cells[0], *cells[1], f"{best_line(results[0]):.3f}"]


def run(folder: Path = USUAL_FOLDER) -> None:
    if not folder.is_dir():
        print(f"Skipped: the public files are not in {folder}.")
        return
    headers = ["Panel", "Fits", "Error", "Mean error", "Held", "Plain: error", "Mean error", "Held"]
    print_table([*headers, "Best line"], (row(name, folder) for name in PANELS))


if __name__ == "__main__":
    run(*map(Path, sys.argv[1:2]))
