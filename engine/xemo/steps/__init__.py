"""Fitted steps. They hold only arrays and plain values, and need NumPy alone."""
