"""The Live page, which analyses speech from the microphone as it comes."""
