"""Label tables: from a file of cells to what it says about each recording."""
