"""The `allocate` command: the suggested trades, and the verdict on a proposal."""

import json
from argparse import Namespace

from components.commands.inputs import review_for
from components.commands.terminal import titled
from components.tables.of_allocation import comparison_table, trades_table
from core.allocation.allocation import Allocation
from core.report import decision
from core.report.trades import allocation_report, candidate_findings


def allocate(arguments: Namespace) -> str:
    allocation = Allocation(review_for(arguments))
    if arguments.json:
        return json.dumps(allocation_report(allocation), allow_nan=False)
    proposed, suggested = allocation.proposed, allocation.suggested
    said = [allocation.review.dataset.label, decision.suggestion_finding(allocation)]
    said += titled(trades_table(suggested))
    if proposed:
        verdict = decision.plan_finding(decision.tabled(allocation), proposed), decision.plan_detail(proposed)
        said.append("\n".join([*verdict, *decision.breach_sentences(proposed)]))
        said += titled(trades_table(proposed, reasons=False))
    said += titled(comparison_table(allocation, [proposed, suggested] if proposed else [suggested]))
    said += candidate_findings(allocation)
    notes = [*decision.suggestion_notes(allocation), *decision.allocation_notes(allocation)]
    return "\n\n".join([*said, "\n".join([decision.limits_in_force(allocation), *notes])])
