"""One meeting beside the one before."""
