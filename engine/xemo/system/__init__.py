"""Files, folders, cores and the network."""
