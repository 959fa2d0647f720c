"""From cells to a table with named columns."""
