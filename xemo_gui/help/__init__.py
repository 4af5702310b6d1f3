"""The Help menu, and what happens after an unexpected error."""
