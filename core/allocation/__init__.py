"""From a review to a decision on capital."""
