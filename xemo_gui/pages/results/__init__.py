"""The Results page, which shows how well the model in use scores."""
