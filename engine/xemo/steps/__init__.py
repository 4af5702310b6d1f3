"""The fitted steps that a model is made of. They hold only arrays and plain values, and need NumPy alone."""
