"""Reading the transcripts that other programs leave beside a recording, and checking that they fit it."""
