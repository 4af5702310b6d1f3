"""Listening to the microphone."""
