"""Returns that are probably not what the analyst meant."""
