"""What all readers share, so that files read the same however they were saved."""
