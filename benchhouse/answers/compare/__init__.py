"""`benchhouse compare`: finds the two sides, pairs their measurements, judges each pair and prints the result."""
