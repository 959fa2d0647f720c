"""A review in words and as plain data. The sums are elsewhere."""
