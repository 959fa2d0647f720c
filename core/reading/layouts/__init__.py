"""The shapes that a table can have, one a file. `LAYOUTS`, in the options, lists them."""
