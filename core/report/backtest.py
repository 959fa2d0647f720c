"""The backtest, in words."""

import numpy as np

from core.evidence.backtest import Backtest
from core.phrases import counted, decimal, percent, span

TIE = 0.03
LEANING = 0.25  # of a typical error: a mean error that is worth a sentence


def backtest_finding(result: Backtest) -> str:
    error, coverage, winners = result.error, result.coverage, result.winners
    rival = int(error[:-1].argmin())
    gap, name = error[-1] / max(error[rival], 1e-300) - 1, f"“{result.methods[rival]}”"
    if abs(gap) < TIE:
        sentences = [f"Shortlist and {name} forecast about equally well."]
    elif gap < 0:
        sentences = [
            f"Shortlist forecast best, with {percent(-gap, 0)} less error than the next best, {name}."
        ]
    else:
        sentences = [f"Shortlist did not win: it had {percent(gap, 0)} more error than {name}."]
    narrow = ", so they were too narrow" if coverage[-1] < 0.88 else ""
    sentences.append(f"Its 95% ranges held {percent(coverage[-1], 0)} of the outcomes{narrow}.")
    if abs(bias := result.bias[-1]) > LEANING * np.sqrt(error[-1]):
        side = "high" if bias > 0 else "low"
        sentences.append(f"On average its forecasts were {decimal(abs(bias))} too {side}.")
    if not np.isnan(winners[-1]):
        who = "The best record was" if len(result.trials) == 1 else "The best records averaged"
        record, forecast, delivered = (decimal(value) for value in winners[[0, -2, -1]])
        still = " Even that was too hopeful." if winners[-2] > winners[-1] + 0.05 else ""
        sentences.append(
            f"{who} {record} and went on to deliver {delivered}; Shortlist had forecast {forecast}.{still}"
        )
    if gone := sum(np.isnan(trial.outcome[trial.winner]) for trial in result.trials):
        sentences.append(f"{counted(gone, 'winner')} stopped reporting and could not be scored.")
    return " ".join(sentences)


def sample_note(managers: int | None) -> str:
    return (
        f" The platform is large, so this is of {managers:,} managers, taken at random." if managers else ""
    )


def backtest_design(result: Backtest) -> str:
    if result.years is None:
        return (
            "One step, from the records to the next period, taken to be as long as a typical record. One step"
            " is weak evidence."
        )
    return (
        f"{counted(len(result.trials), 'window')}, each fitted on all the history up to its end and scored"
        f" on the next {span(result.years)}. Managers who then closed are scored too, if they lasted a year."
        " Windows overlap, so small gaps are noise, and managers missing from the file flatter every method."
    ) + sample_note(result.sample)
