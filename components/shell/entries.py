"""Reading what is typed in a setting's field or cell, before it may join the view. See assets/entries.js."""

from collections.abc import Callable, Mapping
from typing import Any

from flask import Flask, request

from components.workspace import Opened, workspace
from core.errors import InputError
from core.review.review import Review

# For a setting with many entries, such as `capital.ID`. Given the open review, it returns what reads one
# entry from its key and its text. That returns the value as the view should hold it, or raises InputError.
EntryReader = Callable[[Opened], Callable[[str, str], Any]]


def _read(opened: Opened, typed: Mapping[str, str], readers: Mapping[str, EntryReader]) -> dict[str, Any]:
    """A blank, or a value that is the default, is accepted as None, which takes it out of the view."""
    wanted = {name.partition(".")[0] for name in typed}
    read = {setting: reader(opened) for setting, reader in readers.items() if setting in wanted}
    review, accepted, refused = opened.review, {}, {}
    for name, text in typed.items():
        setting, _, key = name.partition(".")
        try:
            if setting in read:
                accepted[name] = read[setting](key, text.strip()) if text.strip() else None
            else:
                review = Review.of(review.dataset, review.settings | {name: text.strip()})
                accepted[name] = review.settings.get(name)
        except InputError as reason:
            refused[name] = str(reason)
    return {"accepted": accepted, "refused": refused}


def register(server: Flask, prefix: str, readers: Mapping[str, EntryReader]) -> None:
    @server.post(f"{prefix}entries")
    def entries() -> Any:
        asked = request.get_json()
        try:
            return _read(workspace().open(asked["view"]), asked["typed"], readers)
        except InputError as reason:
            return {"refused": dict.fromkeys(asked["typed"], str(reason))}
