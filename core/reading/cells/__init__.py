"""From bytes to cells, and what each cell is."""
