"""The committee's own plans, where they only repeat the suggestion."""

import numpy as np

from core.allocation.allocation import Allocation, Plan
from core.errors import InputError
from core.report.decision import plan_finding

AS_SUGGESTED = "The proposal is to do as suggested."


def copies_suggestion(allocation: Allocation, plan: Plan) -> bool:
    try:
        suggested = allocation.suggested
    except InputError:
        return False
    return np.allclose(plan.amounts, suggested.amounts, rtol=0, atol=1e-9 * suggested.limits.total)


def judgement(allocation: Allocation, action: str, plan: Plan) -> str:
    """A copy of the suggestion is judged as the suggestion is, with the warning of its track record."""
    return plan_finding(action, allocation.suggested if copies_suggestion(allocation, plan) else plan)
