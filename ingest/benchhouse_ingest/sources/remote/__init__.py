"""Sources that are not on this machine. Their clients are imported only when one is used."""
