"""What every page sits in, and is built from."""
