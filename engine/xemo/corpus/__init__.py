"""Reading a folder as a corpus, which is a list of clips with speakers and labels."""
