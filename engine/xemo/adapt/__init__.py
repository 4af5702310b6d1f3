"""The methods, one to a file, and the table of them."""
