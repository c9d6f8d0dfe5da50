"""What the commands that answer a question select and print. Every figure comes from the tables."""
