"""The `pack` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from components.commands.inputs import review_for
from components.pack.sections import NO_SECTIONS, SECTIONS, sections_in
from core.errors import InputError
from core.performance.performance import Performance
from core.reading.cells.encoding import encoding_of
from core.reading.options import Question
from core.report.paper import LONGEST_COMMENTARY, checked_commentary, tidy_commentary

MOST_COMMENTARY_BYTES = 8 * LONGEST_COMMENTARY
NOT_TEXT = f"--commentary takes a plain text file, in UTF-8, of up to {LONGEST_COMMENTARY:,} characters."


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--out", default="pack.html", help="a name ending in .html or .xlsx")
    parser.add_argument("--title", default="", help="the heading of page one")
    parser.add_argument("--commentary", metavar="FILE", help="a text file with the analyst's commentary")
    parser.add_argument(
        "--sections",
        metavar="A,B",
        help=f"what follows page one: any of {', '.join(SECTIONS)}; or {NO_SECTIONS} (default: all)",
    )


def _commentary(path: str) -> str:
    with Path(path).open("rb") as file:
        content = file.read(MOST_COMMENTARY_BYTES + 1)
    try:
        typed = content.decode(encoding_of(content, None))
    except (UnicodeError, Question) as error:
        raise InputError(NOT_TEXT) from error
    if len(content) > MOST_COMMENTARY_BYTES or "\0" in typed or typed.startswith("{\\rtf"):
        raise InputError(NOT_TEXT)
    return checked_commentary(tidy_commentary(typed))


def pack(arguments: Namespace) -> str:
    # Plotly and the rest are slow to import.
    from components.pack.contents import pack_of
    from components.pack.forms import FORMS
    from components.pack.paper import Paper

    out, sections = Path(arguments.out), sections_in(arguments.sections)
    if out.suffix.lower() not in FORMS:
        raise InputError("--out must end in .html or .xlsx.")
    if out.exists() and any(map(out.samefile, filter(None, [*arguments.files, arguments.commentary]))):
        raise InputError("--out is the file being read. Choose another name.")
    commentary = _commentary(arguments.commentary) if arguments.commentary else ""
    paper = Paper(Performance(review_for(arguments)), " ".join(arguments.title.split()), commentary)
    out.write_bytes(FORMS[out.suffix.lower()](pack_of(paper, sections)))
    return f"Wrote {out}"
