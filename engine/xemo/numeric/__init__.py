"""Long calculations that the user can cancel."""
