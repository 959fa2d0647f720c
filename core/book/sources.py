"""The files of a book, and their overrides. The first file keeps those that are the whole book's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from core.errors import InputError
from core.reading.options import merged
from core.source import Bundle, Source

SHARED = ("cash", "start", "end", "min_months", "correlation", "include", "exclude", "same")
MOST_PARTS = 120
EDITS, KEPT = "Facts edited here", "References kept on the server"  # the names of parts that nobody uploaded


def _split(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    shared = {name: value for name, value in options.items() if name in SHARED}
    return shared, {name: value for name, value in options.items() if name not in SHARED}


def shared_options(bundle: Bundle) -> dict[str, Any]:
    return _split(bundle.sources[0].options)[0]


def options_of(bundle: Bundle, part: int) -> dict[str, Any]:
    return shared_options(bundle) | _split(bundle.sources[part].options)[1]


def bundled(sources: Sequence[Source], shared: dict[str, Any]) -> Bundle:
    if not sources:
        raise InputError("A review needs at least one file.")
    if len(sources) > MOST_PARTS:
        raise InputError(
            f"A review can have up to {MOST_PARTS} files and sheets. Remove some that are out of date."
        )
    first, *others = (replace(each, options=_split(each.options)[1]) for each in sources)
    return Bundle.of(replace(first, options=shared | first.options), *others)


def overridden(bundle: Bundle, part: int, changes: dict[str, Any] | None) -> Bundle:
    """None clears the overrides, though a part stays the sheet that it is."""
    options, sources = options_of(bundle, part), list(bundle.sources)
    place: dict[str, Any] = {
        name: options[name] for name in ("sheet", "other_sheets") if name in options and len(sources) > 1
    }
    options = place if changes is None else merged(options, changes)
    sources[part] = replace(sources[part], options=options)
    return bundled(sources, _split(options)[0])


def spliced_in(bundle: Bundle, at: slice, sources: Sequence[Source] = ()) -> Bundle:
    """With `sources` in place of the parts `at`, which may be none."""
    parts = list(bundle.sources)
    parts[at] = sources
    return bundled(parts, shared_options(bundle))


def label_of(source: Source) -> str:
    sheet = source.options.get("sheet")
    return f"{source.name}, {sheet}" if sheet else source.name


def name_of(bundle: Bundle) -> str:
    every = list(dict.fromkeys(source.name for source in bundle.sources))
    names = [name for name in every if name not in (EDITS, KEPT)] or every
    return (
        names[0]
        if len(names) == 1
        else f"{names[0]} and {names[1] if len(names) == 2 else f'{len(names) - 1} more files'}"
    )
