"""The Check by ear page, which shows how far the model can be trusted on the user's recordings."""
