"""From the bytes of a file to a platform: cells, table, columns, layouts, series, checks."""
