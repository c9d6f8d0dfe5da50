"""What an export or a report says of an error, whose own text may quote anything."""
