"""What a model found: predictions, the valence, arousal and sadness scores, and summaries."""
