"""The places in the manual that the Help menu opens."""

GLOSSARY = "glossary.md"
TOPICS = {
    "start": "analyse-my-recordings.md",
    "corpora": "your-data.md",
    "train": "training.md#train",
    "results": "training.md#results",
    "compare": "compare-methods.md",
    "check": "training.md#check-by-ear",
    "recordings": "recordings.md",
    "study": "analyse-my-recordings.md#the-findings-page",
    "live": "try-my-voice.md",
}
"""The part of the manual that F1 opens on each page of the window."""
