"""Experiments where the truth is known."""
