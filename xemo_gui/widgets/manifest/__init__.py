"""The table of who is who, which the Start, Corpora and Findings pages share."""
