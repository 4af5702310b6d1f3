"""How far can I trust it, and what does it say about my groups?"""
