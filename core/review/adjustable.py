"""Settings that a person can change. Links, flags and saved reviews hold them by their fields' names."""

from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, Self

from core.errors import InputError
from core.numerals import Unit, typed_number

LARGEST = 1e100


@dataclass(frozen=True)
class Bounds:
    label: str
    low: float = -LARGEST
    high: float = LARGEST
    unit: Unit = "plain"

    def parse(self, typed: Any) -> float:
        return typed_number(typed, self.label, self.unit)

    def check(self, value: float) -> None:
        if not self.low <= value <= self.high:
            limits = f" from {self.low:g} to {self.high:g}" if self.high < LARGEST else ""
            least = ", 0 or more" if self.low == 0 and not limits else ""
            raise InputError(f"{self.label} must be a number{limits}{least}.")


def setting(default: Any, label: str, parse: Callable[[Any], Any] = str, **more: Any) -> Any:
    return field(default=default, metadata={"label": label, "parse": parse} | more)


def number(
    default: float | None, label: str, low: float = -LARGEST, high: float = LARGEST, unit: Unit = "plain"
) -> Any:
    bounds = Bounds(label, low, high, unit)
    return setting(default, label, bounds.parse, bounds=bounds)


def manager(label: str) -> Any:
    """A manager's id, which keeps names out of links."""
    return setting(None, label, names_manager=True)


@dataclass(frozen=True)
class Adjustable:
    def __post_init__(self) -> None:
        for spec in self.specs():
            if "bounds" in spec.metadata and (value := getattr(self, spec.name)) is not None:
                spec.metadata["bounds"].check(value)

    @classmethod
    def specs(cls) -> tuple[Field, ...]:
        return fields(cls)

    @classmethod
    def parse(cls, settings: Mapping[str, Any]) -> Self:
        """Blanks take their defaults, and other keys are ignored."""
        given = [spec for spec in cls.specs() if settings.get(spec.name) not in (None, "")]
        return cls(**{spec.name: spec.metadata["parse"](settings[spec.name]) for spec in given})

    def as_settings(self) -> dict[str, Any]:
        """As JSON holds them."""
        return {
            spec.name: spec.metadata.get("stored", _same)(getattr(self, spec.name)) for spec in self.specs()
        }

    def changed(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        usual = type(self)().as_settings()
        return {name: value for name, value in self.as_settings().items() if value != usual[name]}


def _same(value: Any) -> Any:
    return value
