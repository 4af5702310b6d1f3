"""What the tests of label tables share."""

CLIP = "dia0_utt0.flac"


def labelled(corpus):
    return [(clip.recording.span, clip.emotion) for clip in corpus.clips]
