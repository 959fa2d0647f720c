"""A bundle of sources once it has been read, with the work that every review of it shares."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import rows_of
from core.book.book import Book
from core.book.sources import name_of
from core.caching import Cache
from core.model.assessment import Assessment
from core.model.model import Model
from core.platform.platform import Platform
from core.reading.options import Asking, ReadOptions
from core.reading.readback import ReadBack
from core.records.funds import Funds
from core.records.measure import records_of
from core.records.measurement import Measurement
from core.records.records import Records
from core.records.simulate import Simulation, simulate
from core.source import Bundle, Source

LARGE = 5000  # managers, above which fewer fits are kept


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    key: str
    files: tuple[Source, ...]  # without their content
    sha256s: dict[str, str]  # by file name; none for a simulation
    readback: ReadBack
    book: Book
    measurement: Measurement
    records: Records

    @property
    def platform(self) -> Platform:
        return self.book.platform

    @property
    def simulated(self) -> bool:
        return self.files[0].kind == "simulated"

    @property
    def sha256(self) -> str | None:
        """Of the first file."""
        return next(iter(self.sha256s.values()), None)

    @property
    def label(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name

    @cached_property
    def results(self) -> Cache:
        """Other work that its pages share."""
        return Cache(12)

    @cached_property
    def fits(self) -> Cache:
        """Spares a refit when only the focus, a hurdle or the page has changed."""
        return Cache(3 if len(self.records) > LARGE else 12)

    def fit(self, model: Model) -> Assessment:
        return self.fits.get(model, lambda: model.fit(self.records))

    def remeasured(self, measurement: Measurement, platform: Platform | None = None) -> Dataset:
        book = replace(self.book, platform=platform or self.platform)
        records = records_of(book.platform, measurement)
        if platform is None and measurement.periods == self.measurement.periods:
            records = replace(records, known_funds=_funds_among(records, self.records))
        return replace(self, book=book, measurement=measurement, records=records)

    def sample(self, managers: int) -> Dataset:
        """So many of the ranked managers, as if at random."""
        ranked = self.records.roster
        rows = self.platform.roster.positions(ranked.ids)[ranked.by_id[:managers]]
        return self.remeasured(self.measurement, self.platform.select(np.sort(rows)))


def _funds_among(records: Records, known: Records) -> Funds | None:
    """No correction changes which records are one fund. None if a share class has come or gone."""
    rows, funds = known.roster.positions(records.roster.ids), known.funds
    gone = np.delete(funds.twin_of, rows)
    if rows.min() < 0 or np.isin(gone, funds.twin_of[rows]).any():
        return None
    return replace(rows_of(funds, rows), twin_of=np.searchsorted(rows, funds.twin_of[rows]))


def _read(bundle: Bundle, readback: ReadBack, asking: Asking) -> Book:
    # pandas is slow to import, and a simulation does not need it.
    from core.book.joining import read_book
    from core.reading.read import read

    if len(bundle.sources) > 1:
        return read_book(bundle, readback, asking)
    (source,) = bundle.sources
    return Book(read(source.content, ReadOptions(**source.options, asking=asking), readback))


def load(bundle: Bundle, readback: ReadBack | None = None, asking: Asking = Asking.GRAVE) -> Dataset:
    first, readback = bundle.sources[0], readback or ReadBack()
    if first.kind == "simulated":
        platform, measurement = simulate(Simulation(**first.options))
        book = Book(platform)
    else:
        book = _read(bundle, readback, asking)
        measurement = ReadOptions(**first.options).measurement(book.platform.roster)
    return Dataset(
        name_of(bundle),
        bundle.key,
        tuple(replace(source, content=b"") for source in bundle.sources),
        {source.name: source.sha256 for source in bundle.sources if source.kind == "file"},
        readback,
        book,
        measurement,
        records_of(book.platform, measurement),
    )
