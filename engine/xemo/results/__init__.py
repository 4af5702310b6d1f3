"""What a model found: predictions, the valence score, and summaries."""
