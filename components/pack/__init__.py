"""A review on paper."""
