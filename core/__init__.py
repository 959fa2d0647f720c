"""Shortlist's numbers. docs/python.md describes each name."""
from core.posterior.fit import fit
