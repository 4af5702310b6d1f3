"""The Findings page, which shows the differences between groups and visits."""
