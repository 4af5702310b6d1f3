"""Labels by ear: the check, the second rater, and teaching."""
