"""What did it make of my folders?"""
