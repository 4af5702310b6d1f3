"""The Train page, which learns from labelled corpora and adapts to the user's recordings."""
