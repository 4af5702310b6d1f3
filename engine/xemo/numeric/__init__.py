"""Long calculations that heed Cancel."""
