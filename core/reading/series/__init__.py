"""From dated numbers to returns on one calendar."""
