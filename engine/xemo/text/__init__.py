"""Plain text as people type it: spellings, numbers, names of files and words for emotions."""
