"""What does it hear now?"""
