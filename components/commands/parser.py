"""The commands and their flags."""

import argparse
import os
import shlex
import sys
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from components.commands import administer, allocate, analyse, inputs, packing, performance, plans
from components.commands.terminal import printable
from core.errors import InputError
from core.numerals import typed_number
from core.reading.options import COLUMN_ROLES, SINGLE_OPTIONS, Question
from core.version import VERSION

REFUSED = 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _reader(about: Mapping[str, Any]) -> Callable[[str], Any]:
    def number(text: str) -> float:  # argparse names the function in its refusal
        return typed_number(text, about["label"], "whole" if about["kind"] is int else "plain")

    return str if about["kind"] is str else number


def _add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="CSV, TSV or Excel; later ones win (default: the seeded platform)",
    )
    group = parser.add_argument_group("how to read the file")
    for spec in SINGLE_OPTIONS:
        about = spec.metadata
        group.add_argument(
            _flag(spec.name),
            type=_reader(about),
            choices=about["choices"] or None,
            help=about["about"].replace("%", "%%"),
        )
    group.add_argument(
        "--role",
        action="append",
        default=[],
        metavar="COLUMN=ROLE",
        help=f"one of: {', '.join(COLUMN_ROLES)}",
    )
    group.add_argument(
        "--include", action="append", default=[], metavar="NAME", help="rank a manager who would be left out"
    )
    group.add_argument(
        "--same", action="append", default=[], metavar="NAME=NAME", help="two spellings of one manager"
    )
    group.add_argument("--exclude", action="append", default=[], metavar="NAME", help="leave a manager out")


def _add_assumptions(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("assumptions")
    for spec in inputs.FLAGGED:
        about = spec.metadata
        takes = (
            {"choices": about["choices"]}
            if "choices" in about
            else {"metavar": "X" if "bounds" in about else about.get("metavar", "NAME")}
        )
        group.add_argument(_flag(spec.name), help=about["label"].lower(), **takes)
    plans.add_flags(group)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="shortlist",
        description="What the best of many track records is really worth.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, action: Any, about: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        added.set_defaults(action=action)
        return added

    serve = command("serve", administer.serve, "serve the dashboard (the default)")
    serve.add_argument(
        "--host", default="127.0.0.1", help="any address but this machine's own turns sign-in on"
    )
    serve.add_argument("--port", type=int, default=8050)
    fit = command("fit", analyse.fit, "print the review")
    pack = command("pack", packing.pack, "write the committee pack")
    packing.add_flags(pack)
    backtest = command("backtest", analyse.backtest, "fit on earlier years and score on later ones")
    trades = command("allocate", allocate.allocate, "print the suggested trades, and judge a proposal")
    for each in (fit, pack, backtest, trades, command("read", analyse.read, "show how a file is read")):
        _add_reading(each)
    for each in (fit, pack, backtest, trades):
        _add_assumptions(each)
    for each in (fit, backtest, trades):
        each.add_argument("--json", action="store_true", help="print unrounded figures as JSON")
    monitor = command("performance", performance.performance, "print returns, betas and who needs attention")
    for add in (_add_reading, _add_assumptions, performance.add_flags):
        add(monitor)
    health = command("health", administer.health, "check that a server on this machine answers")
    health.add_argument("--port", type=int, default=8050)
    command("reset-passwords", administer.reset_passwords, "make new passwords, and sign everyone out")
    command("backup", administer.backup, "copy everything stored to a new file").add_argument("path")
    command("restore", administer.restore, "replace everything stored with a backup").add_argument("path")
    return parser


def _as_flags(changes: dict[str, Any]) -> str:
    words = [
        word for column, role in changes.get("roles", {}).items() for word in ("--role", f"{column}={role}")
    ]
    words += [
        word for name, value in changes.items() if name != "roles" for word in (_flag(name), str(value))
    ]
    return shlex.join(words)


def run(arguments: list[str]) -> int:
    """A refusal is one message on standard error, and exit status 2."""
    try:
        parsed = build_parser().parse_args(arguments or ["serve"])
        if output := parsed.action(parsed):
            # In a narrower encoding, a minus sign would come out as a question mark.
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
            print(printable(output), flush=True)
    except Question as question:
        message = f"{question} Answer with {' or '.join(map(_as_flags, question.answers.values()))}."
    except InputError as error:
        message = str(error)
    except BrokenPipeError:  # as when piped to `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    else:
        return 0
    print(printable(message), file=sys.stderr)
    return REFUSED
