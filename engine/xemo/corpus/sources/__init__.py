"""What gives a corpus its columns: parts of names, public layouts, label tables, tiers and sheets."""
