"""Annotations and transcripts, in and out, and how each is paired with its recording."""
