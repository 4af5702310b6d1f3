"""Finding where the speech in a recording is, whose it is, and which section it belongs to."""
