"""The parsed data: who the managers are, and what they reported."""
