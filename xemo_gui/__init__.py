"""The XEmo window."""
