"""A bundle of sources once it has been read, with the work that every review of it shares."""

from dataclasses import dataclass, replace
from typing import Any

from core.caching import Cache, cached_property
from core.model.assessment import Assessment
from core.model.model import Model
from core.platform.platform import Platform
from core.reading.options import ReadOptions
from core.reading.readback import ReadBack
from core.records.measure import records_of
from core.records.measurement import Measurement
from core.records.records import Records
from core.records.simulate import Simulation, simulate
from core.source import Bundle

LARGE = 5000


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    key: str
    sha256: str | None  # of the file; None for a simulation
    options: dict[str, Any]
    readback: ReadBack
    platform: Platform
    measurement: Measurement
    records: Records

    @property
    def simulated(self) -> bool:
        return self.sha256 is None

    @property
    def label(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name

    @cached_property
    def results(self) -> Cache:
        """Spares a refit when only the focus, a hurdle or the page has changed."""
        return Cache(6 if len(self.records) > LARGE else 12)

    def fit(self, model: Model) -> Assessment:
        return self.results.get(model, lambda: model.fit(self.records))

    def remeasured(self, measurement: Measurement) -> "Dataset":
        return replace(self, measurement=measurement, records=records_of(self.platform, measurement))


def load(bundle: Bundle, readback: ReadBack | None = None) -> Dataset:
    (source,), readback = bundle.sources, readback or ReadBack()
    if source.kind == "simulated":
        sha256, (platform, measurement) = None, simulate(Simulation(**source.options))
    else:
        from core.reading.read import read  # pandas is slow to import, and a simulation does not need it

        options = ReadOptions(**source.options)
        sha256, platform = source.sha256, read(source.content, options, readback)
        measurement = options.measurement(platform.roster)
    records = records_of(platform, measurement)
    return Dataset(source.name, bundle.key, sha256, source.options, readback, platform, measurement, records)
