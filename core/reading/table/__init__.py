"""Finding the table among titles, notes and other tables."""
