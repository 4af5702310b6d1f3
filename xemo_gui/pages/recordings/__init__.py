"""The Recordings page, where files are analysed, heard, corrected and exported."""
