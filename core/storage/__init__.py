"""Uploads, saved reviews and passwords, in one SQLite file."""
