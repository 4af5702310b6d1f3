"""The table of who is who, which the Start, Corpora and Study pages share."""
