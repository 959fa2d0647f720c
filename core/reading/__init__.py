"""From the bytes of a file to records: decode, find the table, assign roles, parse, measure."""
