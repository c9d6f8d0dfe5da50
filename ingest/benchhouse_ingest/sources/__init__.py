"""What users give, and the files that are in it."""
