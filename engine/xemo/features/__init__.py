"""From audio to one row of numbers for each utterance."""
