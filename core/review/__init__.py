"""Records, assumptions and results together."""
