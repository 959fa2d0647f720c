"""One bad setting in a link must not cost the others."""

from collections.abc import Mapping
from typing import Any

from core.errors import InputError
from core.review.dataset import Dataset
from core.review.review import Review


def usable(settings: Mapping[str, Any], dataset: Dataset) -> tuple[dict[str, Any], list[str]]:
    """The settings that a review of this data can take, and the reasons against the rest."""
    reasons: dict[str, None] = {}

    def takes(trial: Mapping[str, Any]) -> bool:
        try:
            Review.of(dataset, trial)
        except InputError as reason:
            reasons[str(reason)] = None
            return False
        return True

    kept: dict[str, Any] = {}
    for name, value in settings.items():
        if takes(kept | {name: value}):
            kept[name] = value
        elif isinstance(value, Mapping) and (
            entries := {key: each for key, each in value.items() if takes({name: {key: each}})}
        ):
            kept[name] = entries
    return kept, list(reasons)
