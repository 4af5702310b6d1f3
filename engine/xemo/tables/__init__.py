"""Reading a spreadsheet into rows, once, for labels, participant sheets, checks and transcripts."""
