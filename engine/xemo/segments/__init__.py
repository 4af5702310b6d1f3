"""Where speech is, and whose it is."""
