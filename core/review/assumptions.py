"""Everything that a person can set. Links and saved reviews hold these fields by name."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from core.errors import InputError
from core.posterior.prior import Family, Prior

LARGEST = 1e100


def setting(default: float | None, label: str, low: float, high: float, whole: bool = False) -> Any:
    return field(default=default, metadata={"label": label, "low": low, "high": high, "whole": whole})


@dataclass(frozen=True)
class Assumptions:
    """None leaves a value to the data. Managers are named by position, which keeps names out of links."""

    prior: Family = "normal"
    nu: float = setting(4, "Degrees of freedom", 2, 1000)
    years: float | None = setting(None, "Track-record length", 0.05, 1000)
    tau: float | None = setting(None, "Spread of true skill", 0, LARGEST)
    horizon: float = setting(3, "Horizon in years", 0.05, 100)
    hurdle: float | None = setting(None, "Hurdle", -LARGEST, LARGEST)
    focus: int | None = setting(None, "Manager in focus", 0, LARGEST, whole=True)

    multiple: float = setting(2, "Multiple of capital", 0, 100)
    confidence: float = setting(90, "Confidence required, in percent", 50, 99.9)
    cap: float | None = setting(None, "Cap per manager, in percent", 0.001, 100)
    turnover: float = setting(20, "Capital moved per review, in percent", 0, 100)
    false_picks: float = setting(10, "Share of false picks, in percent", 0.1, 50)
    rival: int | None = setting(None, "Manager compared", 0, LARGEST, whole=True)
    capital: str = ""  # edits, as position:amount joined by commas

    def __post_init__(self) -> None:
        for name, about in NUMERIC.items():
            value = getattr(self, name)
            if value is not None and not about["low"] <= value <= about["high"]:
                limits = f" from {about['low']:g} to {about['high']:g}" if about["high"] < LARGEST else ""
                least = ", 0 or more" if about["low"] == 0 and not limits else ""
                raise InputError(f"{about['label']} must be a number{limits}{least}.")
        Prior(self.prior, self.nu, self.tau)
        self.capital_edits()

    @classmethod
    def parse(cls, settings: Mapping[str, Any]) -> "Assumptions":
        """From a link, a form or a saved review. Blanks take their defaults, and other keys are ignored."""
        values: dict[str, Any] = {}
        for name in (spec.name for spec in fields(cls) if settings.get(spec.name) not in (None, "")):
            try:
                kind = str if name not in NUMERIC else int if NUMERIC[name]["whole"] else float
                values[name] = kind(
                    settings[name].replace("−", "-") if isinstance(settings[name], str) else settings[name]
                )
            except (TypeError, ValueError, OverflowError) as error:
                raise InputError(f"{NUMERIC[name]['label']} must be a number.") from error
        return cls(**values)

    def changed(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        return {
            spec.name: value for spec in fields(self) if (value := getattr(self, spec.name)) != spec.default
        }

    def capital_edits(self) -> dict[int, float]:
        problem = InputError("Capital must be a number, 0 or more.")
        try:
            pairs = [edit.split(":") for edit in self.capital.split(",") if edit]
            edits = {int(position): float(amount) for position, amount in pairs}
        except ValueError as error:
            raise problem from error
        if not all(
            position >= 0 and 0 <= amount < LARGEST and math.isfinite(amount)
            for position, amount in edits.items()
        ):
            raise problem
        return edits


NUMERIC = {spec.name: spec.metadata for spec in fields(Assumptions) if spec.metadata}
