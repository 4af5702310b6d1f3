"""Train on these, for those."""
