"""From a command's files and flags to its review."""

import sys
from argparse import Namespace
from pathlib import Path

from components.commands.plans import with_plans
from components.commands.terminal import printable
from core.book.sources import bundled, shared_options
from core.errors import InputError
from core.meetings.slips import slips
from core.reading.limits import MOST_BYTES
from core.reading.options import SINGLE_OPTIONS, merged
from core.review.assumptions import Assumptions
from core.review.dataset import Dataset, load
from core.review.policy import Policy
from core.review.review import Review
from core.source import SEEDED, Bundle, Source

FLAGGED = [spec for spec in (*Assumptions.specs(), *Policy.specs()) if "stored" not in spec.metadata]


def dataset_for(arguments: Namespace) -> Dataset:
    if not all("=" in pair for pair in arguments.role):
        raise InputError("Write --role as COLUMN=ROLE, such as --role 'Length=months'.")
    if not all("=" in pair for pair in arguments.same):
        raise InputError("Write --same as NAME=NAME, such as --same 'Alder LP=Alder'.")
    options = {
        name: getattr(arguments, name)
        for name in (*(spec.name for spec in SINGLE_OPTIONS), "include", "exclude")
    }
    pairs = {"roles": arguments.role, "same": arguments.same}
    options = merged(
        {}, options | {name: dict(pair.rsplit("=", 1) for pair in given) for name, given in pairs.items()}
    )
    if not arguments.files:
        if options:
            raise InputError("The flags for reading a file need a FILE.")
        return load(SEEDED)
    from core.book.sheets import parts_of  # pandas is slow to import

    sources = []
    for path in map(Path, arguments.files):
        with path.open("rb") as file:
            source = Source("file", path.name, file.read(MOST_BYTES + 1), options)
        sources += parts_of(source)
    dataset = load(bundled(sources, shared_options(Bundle.of(source))))
    for name, slip in slips(dataset, dataset.book.earlier_end).items():
        print(printable(f"Check {name}: {slip}"), file=sys.stderr)
    return dataset


def review_for(arguments: Namespace) -> Review:
    dataset, settings = dataset_for(arguments), dict(vars(arguments))
    for flag in (spec.name for spec in FLAGGED if "names_manager" in spec.metadata):
        if (name := settings.get(flag)) is not None:
            if not (ids := dataset.records.roster.ids_named([name])):
                raise InputError(f"--{flag}: no ranked manager is named “{name}”.")
            (settings[flag],) = ids
    return with_plans(Review.of(dataset, settings), arguments)
