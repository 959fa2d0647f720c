"""From NAVs to total returns: distributions are added, and money paid in and changes of currency are not."""

import re

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.reading.figures import PRICES
from core.reading.options import Question, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.history import History, keys_of
from core.reading.series.observations import Adjustment, Observations
from core.reading.words import however_typed

CLEAR, BEYOND_CHANCE = 4, 7  # log likelihood ratios
HIGHEST_YIELD = 0.3
NEGLIGIBLE = 1e-4
CURRENCY_SIGN = re.compile(r"[$€£¥₹₩]|[A-Z]{3}")
# Money paid in may be signed as the investor sees it, or be in thousands or millions.
FLOW_SCALES = (1, -1, 1e3, 1e6)


def _written_currencies(found: Observations) -> list[Adjustment]:
    """NAVs that are written with their currency, as in £98.20, say when it changes."""
    codes = found.entries.codes
    signed = any(map(CURRENCY_SIGN.search, found.values.text[codes[:: codes.size // 200 + 1]].tolist()))
    return [Adjustment("currency", "", found.entries)] * signed


class Totals:
    """The returns of the series that are NAVs, with each adjustment that the evidence allows."""

    def __init__(self, history: History, found: Observations, mark: str, options: ReadOptions) -> None:
        self.history, self.found, self.mark, self.options = history, found, mark, options
        self.adjustments = found.adjustments + _written_currencies(found)
        self.figures = np.array(found.figures or [""] * len(history.names))
        self.prices = history.navs & np.isin(self.figures, PRICES)
        self.levels, self.before = history.numbers, history.before(history.numbers)
        self.keys = keys_of(history.series, history.days) if self.adjustments else np.zeros(0, dtype=int)
        self.applied: dict[str, Bools] = {}  # in words → by series

    def _given(self, *roles: str) -> list[Adjustment]:
        return [each for each in self.adjustments if each.role in roles]

    def _placed(self, given: Adjustment, among: Bools) -> tuple[Ints, Ints]:
        """Its entries in order, once each, and the first NAV on or after each."""
        entries, history = given.entries, self.history
        keys = keys_of(entries.series, entries.days)
        order = np.lexsort((entries.codes, keys))
        order = order[
            (np.diff(keys[order], prepend=-1) != 0) | (np.diff(entries.codes[order], prepend=-1) != 0)
        ]
        at = np.searchsorted(self.keys, keys[order])
        kept = (at < history.edges[entries.series[order] + 1]) & among[entries.series[order]]
        return order[kept], at[kept]

    def _amounts(self, given: Adjustment, readback: ReadBack) -> tuple[Floats, Ints, Ints]:
        order, at = self._placed(given, self.prices)
        entries, values = given.entries, self.found.values
        amounts, percent = values.as_numbers(entries.codes[order], self.mark, money=True)
        amounts[percent] = np.nan
        for entry in order[~np.isfinite(amounts)]:
            text = values.text[entries.codes[entry]]
            self.history.garbled[entries.series[entry]] += any(map(str.isdigit, text))
            readback.skip(
                entries.rows[entry], given.header, text, "Not an amount, so that period has no return."
            )
        return np.where(np.isfinite(amounts), amounts, np.nan), at, entries.days[order]

    def _growth(self, gained: Floats | float = 0, invested: Floats | float = 0) -> Floats:
        with np.errstate(all="ignore"):
            return (self.levels + gained + invested) / (self.before + invested) - 1

    def _calming(self, adjusted: Floats, plain: Floats) -> float:
        """The evidence that an adjustment belongs: it takes jumps out of the returns, and puts none in."""
        history = self.history
        plain = np.where(np.isnan(adjusted), np.nan, plain)
        with np.errstate(all="ignore"):
            evidence = history.counts * np.log(history.moments(plain)[1] / history.moments(adjusted)[1])
        return float(np.nansum(np.clip(evidence[self.prices], -1e6, 1e6)))

    def _confirmed(self, given: list[Adjustment]) -> bool:
        return all(each.header in self.options.roles for each in given)

    def _ask(self, given: list[Adjustment], text: str, apply: str, ignore: str) -> Question:
        answers = {
            apply: {"roles": {each.header: each.role for each in given}},
            ignore: {"roles": {each.header: "ignore" for each in given}},
        }
        return Question(text, answers)

    def _per_unit(self, readback: ReadBack) -> None:
        for each in self._given("units"):
            amounts, at, _ = self._amounts(each, readback)
            counted = np.isin(np.arange(self.prices.size), self.history.series[at])
            units = np.where(self.history.each(counted), np.nan, 1)
            units[at] = np.where(amounts > 0, amounts, np.nan)
            self.levels = self.levels / units
            self.before = self.history.before(self.levels)
            self.applied["per unit"] = self.applied.get("per unit", False) | counted

    def _distributions(self, readback: ReadBack) -> Floats:
        history, given = self.history, self._given("distribution")
        paid = np.zeros(history.numbers.size)
        for each in given:
            amounts, at, _ = self._amounts(each, readback)
            np.add.at(paid, at, np.abs(amounts))
        with np.errstate(all="ignore"):
            yields = history.moments(paid / self.before)[0] * history.per_year
        too_large = np.median(yields[yields > 0]) > HIGHEST_YIELD if (yields > 0).any() else False
        if not self._confirmed(given) and (
            too_large or self._calming(self._growth(paid), self._growth()) < -BEYOND_CHANCE
        ):
            text = (
                f"The NAVs do not fall by the amounts in “{given[0].header}”. If those are in cents, or are"
                " running totals, give each payment once, in the NAV's units. Otherwise:"
            )
            raise self._ask(given, text, "Add them to the returns", "The NAVs already include them")
        for each in self._given("accumulated"):
            amounts, at, _ = self._amounts(each, readback)
            to_date = amounts - history.numbers[at]
            rise = np.diff(to_date, prepend=np.nan)
            paid[at] += np.where(np.abs(rise) < 1e-12, 0, rise)
        self.applied["plus distributions"] = history.total(paid > 0) > 0
        return paid

    def _flows(self, paid: Floats, readback: ReadBack) -> Floats:
        """Each flow counts from the end of its day, as in the modified Dietz return."""
        history, given = self.history, self._given("flow", "outflow")
        flows, invested = np.zeros((2, history.numbers.size))
        for each in given:
            amounts, at, days = self._amounts(each, readback)
            amounts = -np.abs(amounts) if each.role == "outflow" else amounts
            np.add.at(flows, at, amounts)
            np.add.at(invested, at, amounts * (history.days[at] - days) / np.maximum(history.gaps[at], 1))
        plain = self._growth(paid)
        if not (np.abs(flows) > NEGLIGIBLE * self.before).any():
            return plain
        tried = [
            self._calming(self._growth(paid - scale * flows, scale * invested), plain)
            for scale in FLOW_SCALES
        ]
        scale = FLOW_SCALES[int(np.argmax(tried))] if max(tried) > CLEAR else 1
        if not self._confirmed(given) and max(tried) <= CLEAR:
            if tried[0] < -CLEAR:
                readback.note(
                    f"The NAVs do not move with “{given[0].header}”, so they were taken as prices of a unit."
                )
                return plain
            if not (self.figures[self.prices] == "account").all():
                text = f"Is each NAV an account's value, which “{given[0].header}” moves, or a unit's price?"
                raise self._ask(
                    given, text, "An account: take the flows out", "A unit: the flows do not matter"
                )
        self.applied["less flows"] = history.total(np.abs(flows) > 0) > 0
        return self._growth(paid - scale * flows, scale * invested)

    def _changes_of_currency(self) -> Bools:
        changed = np.zeros(self.history.numbers.size, dtype=bool)
        for each in self._given("currency"):
            order, at = self._placed(each, self.history.navs)
            codes, index = np.unique(each.entries.codes[order], return_inverse=True)
            texts = self.found.values.text[codes].tolist()
            names = [
                however_typed(text) if each.header else "".join(CURRENCY_SIGN.findall(text)) for text in texts
            ]
            currency = np.array(names, dtype=str)[index]
            series, at, currency = (
                part[currency != ""] for part in (each.entries.series[order], at, currency)
            )
            changed[at[1:][(np.diff(series) == 0) & (currency[1:] != currency[:-1])]] = True
        return changed

    def returns(self, readback: ReadBack) -> Floats:
        if (sheet := self.found.unread_payments) and self.prices.any() and not self.options.units:
            text = f"The sheet “{sheet}” is not read. If the NAVs leave it out, put its amounts beside them."
            answers = {"The NAVs already allow for it": {"units": "nav"}}
            self.options.suspect(Question(text, answers), readback)
        if not self.adjustments:
            return self._growth()
        self._per_unit(readback)
        returns, changed = self._flows(self._distributions(readback), readback), self._changes_of_currency()
        self.history.list_unused(
            changed, "The currency changes here, so this period has no return.", readback
        )
        return np.where(changed | np.isinf(returns), np.nan, returns)
