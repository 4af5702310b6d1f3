"""The Start page, where a study begins."""
