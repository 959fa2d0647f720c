"""Several files and sheets, made into one platform."""
