"""Track records: what each manager showed, and how noisy that is."""
