"""The open project, its predictions, and opening and saving it. Pages only view these."""
