def live() -> None:
    """Listen."""
