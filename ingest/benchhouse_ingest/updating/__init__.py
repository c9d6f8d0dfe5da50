"""Changes the lake: what is read again, replaced or forgotten."""
