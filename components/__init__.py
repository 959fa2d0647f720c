"""All that a person touches: pages, figures, the pack, commands and sign-in."""
