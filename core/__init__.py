"""Shortlist's numbers. docs/python.md describes each name."""
