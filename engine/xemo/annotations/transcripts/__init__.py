"""Words, turns and names from the transcripts that other programs leave beside a recording."""
