"""The trained model, its file, and prediction."""
