"""Reasons to believe a review, or not to."""
