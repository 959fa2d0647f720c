"""A posterior that knows the records it came from."""

from dataclasses import dataclass, fields

import numpy as np

from core.arrays import Floats
from core.caching import cached_property
from core.posterior.noise import Noise
from core.posterior.normal import net_of_shared_noise
from core.posterior.result import Posterior, Rows
from core.records.records import Records


@dataclass(frozen=True, eq=False, kw_only=True)
class Assessment(Posterior):
    records: Records
    noise: Noise

    @classmethod
    def of(cls, posterior: Posterior, records: Records, noise: Noise) -> "Assessment":
        parts = {spec.name: getattr(posterior, spec.name) for spec in fields(Posterior)}
        return cls(**parts, records=records, noise=noise)

    def _luck_to_come(self, years: Floats, managers: Rows) -> tuple[Floats, Floats | float]:
        records = self.records
        if not records.is_sharpe:  # with no lengths, the forecast is of a repeat
            share = np.nan_to_num(records.years[managers] / years, nan=1)
            return records.se[managers] ** 2 * share, 1.0
        variance = 1 / years
        if records.returns is not None:  # the volatility will be an estimate too
            variance = variance * (1 + self.mean[managers] ** 2 / (2 * records.returns.per_year))
        # A manager who smoothed will go on smoothing, and the raw ratio is what will be seen.
        return variance, 1.0 if records.smoothing is None else 1 / records.smoothing[managers]

    @cached_property
    def net_records(self) -> tuple[Floats, Floats]:
        """Each record less the luck that the others reveal, and the error that is left."""
        return net_of_shared_noise(self.records.estimate, self.noise, self.tau.mean)

    @cached_property
    def surprise(self) -> Floats:
        """How far each record lies from what the population expects, in standard deviations."""
        x, se = self.net_records
        return (x - self.centre) / np.hypot(se, self.tau.mean)
