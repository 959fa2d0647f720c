"""The columns of a summary: a record, and its error or length."""

from core.errors import InputError
from core.reading.cells.numbers import stated_size
from core.reading.columns.choice import LARGEST_UNIT_PRICE
from core.reading.columns.facts import give_facts
from core.reading.columns.survey import Survey
from core.reading.figures import RETURNS, figure_of
from core.reading.options import COLUMN_ROLES, RECORD_ROLES
from core.reading.words import means, plain, years_in

SUMMARY_ROLES = ("next", "se", "variance", "sharpe", "years", "months", "capital", "volatility", "estimate")
ERROR_ROLES = ("se", "variance", "years", "months")
NO_RECORDS = (
    "No Sharpe ratio can be had from this file. It needs a Sharpe ratio column with each record's length, "
    "or each manager's returns period by period. Trailing returns alone say nothing of risk. "
    "If a column does hold Sharpe ratios, give it that role."
)


def candidates_by_role(survey: Survey) -> dict[str, list[int]]:
    """A header that fits several roles, as "next Sharpe" does, takes the first."""
    found: dict[str, list[int]] = {}
    for role in SUMMARY_ROLES:
        taken = {column for columns in found.values() for column in columns}
        found[role] = [
            column for column in survey.free(~survey.text & ~survey.dated, role) if column not in taken
        ]
    found["variance"] = [column for column in found["variance"] if "VaR" not in survey.headers[column]]
    if not found["sharpe"]:  # a realised Sharpe ratio, alone, is the record
        found["sharpe"] = [
            c
            for c in found["next"]
            if "reali" in plain(survey.headers[c]) and means(survey.headers[c], "sharpe")
        ]
    return found


def _keep_errors_of_the_sharpe_ratio(survey: Survey, found: dict[str, list[int]]) -> None:
    """The error of an alpha, or the variance of returns, would pass for the record's."""
    for role in ("se", "variance"):
        found[role] = [column for column in found[role] if not means(survey.headers[column], "other-figure")]
    vague = [c for c in found["variance"] if survey.roles[c] is None and " " not in plain(survey.headers[c])]
    if vague and any(figure_of(survey.headers[c]) in RETURNS for c in survey.free(survey.numeric)):
        raise survey.ask_role(vague[0], ("variance", "ignore"))


def _choose_record(survey: Survey, found: dict[str, list[int]]) -> None:
    numeric, deviations = survey.free(survey.numeric), survey.free(survey.numeric, "deviation")
    sharpes = found["sharpe"] if survey.table.has_header or len(numeric) > 2 else numeric[:1]
    if len(sharpes) == 1 and {"monthly", "daily", "weekly"} & set(plain(survey.headers[sharpes[0]]).split()):
        raise survey.ask_role(sharpes[0], ("sharpe", "monthly-sharpe"))
    survey.give_one("sharpe", sharpes, "the Sharpe ratio")
    if not sharpes and (found["se"] or found["variance"] or deviations or survey.has("se", "variance")):
        known = {column for columns in (*found.values(), deviations) for column in columns}
        others = [column for column in numeric if column not in known] if found["se"] else []
        survey.give_one("estimate", found["estimate"] or others, "the estimate")


def _choose_error(survey: Survey) -> None:
    """When no header plainly gives a length or an error."""
    deviations, lengths = survey.free(survey.numeric, "deviation"), survey.free(None, "length")
    in_words = [c for c in lengths + survey.free(survey.text, "years") if years_in(survey.table.texts(c)[0])]
    if survey.has("estimate"):
        survey.give("se", deviations)
    elif in_words:
        survey.give("years", in_words)
    elif unclear := lengths + survey.free(survey.numeric, "year"):
        raise survey.ask_role(unclear[0], ("years", "months", "se", "ignore"))
    elif deviations:
        raise survey.ask_role(deviations[0], ("se", "volatility"))
    elif not survey.table.has_header and (unclear := survey.free(survey.numeric)):
        raise survey.ask_role(unclear[0], ERROR_ROLES)


def summary_roles(survey: Survey) -> None:
    survey.forget_dates()
    survey.give("closed", survey.free(None, "closed") + survey.free(None, "open"))
    survey.give("name", survey.best_names())
    found = candidates_by_role(survey)
    if not survey.has(*RECORD_ROLES):
        _choose_record(survey, found)
    if not survey.has(*RECORD_ROLES):
        raise InputError(NO_RECORDS)
    if not survey.has("estimate"):
        _keep_errors_of_the_sharpe_ratio(survey, found)
    for role in SUMMARY_ROLES:
        if role not in RECORD_ROLES:
            free = [column for column in found[role] if survey.roles[column] is None]
            survey.give_one(role, free, f"“{COLUMN_ROLES[role].lower()}”")
    if not survey.has(*ERROR_ROLES) and not (survey.options.record_years and not survey.has("estimate")):
        _choose_error(survey)
    survey.give("volatility", survey.free(survey.numeric, "deviation"))
    survey.give("capital", survey.free(survey.amounts, "capital"))
    give_facts(survey)
    survey.give("capital", survey.free(survey.amounts, "size"))
    for column in survey.free(survey.amounts, "worth"):
        small = survey.numbers(survey.table.codes[:, column]) < LARGEST_UNIT_PRICE
        if small.mean() < 0.5 or stated_size(survey.headers[column]) > 1:
            survey.give("capital", [column])
