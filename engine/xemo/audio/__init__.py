"""Decoding, resampling, the microphone and speech detection."""
