"""TextGrids are read as Praat reads them."""

import random
from itertools import pairwise

import pytest

from annotated import clips_of, needs_praat, praat, read_by_praat, short_textgrid
from xemo.annotations.tier_files import read_tiers
from xemo.errors import XemoError

PLAIN = short_textgrid([("emotion", [(0, 1.5, "colère"), (1.5, 2, ""), (2, 5, "joy")])])
SAVES = ["text file", "short text file", "chronological text file", "binary file"]
TEXTS = [
    "",
    "sad",
    'said "no"',
    '"',
    "! 3 <exists>",
    "two\nlines",
    'text = "x"',
    "item [2]:",
    "é",
    "怒😀",
    "-1",
]


def read(path):
    return [(tier.kind, tier.intervals) for tier in read_tiers(path)]


@needs_praat
@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "try ISO Latin-1, then UTF-16"])
@pytest.mark.parametrize("seed", range(3))
def test_every_form_that_praat_saves(tmp_path, seed, encoding):
    chance, texts = random.Random(seed), TEXTS if seed else TEXTS[:-2]
    tiers = []
    for name in ("words", 'the "2nd"', "words", "émotion"):
        times = [0, 6.25e-05, *sorted(chance.uniform(0.1, 4.9) for _ in range(12)), 5]
        tiers.append((name, [(start, end, chance.choice(texts)) for start, end in pairwise(times)]))
    (tmp_path / "given.TextGrid").write_text(short_textgrid(tiers), "utf-8")
    saves = "\n".join(f'Save as {form}: "{form}.TextGrid"' for form in SAVES)
    praat(f'Text writing preferences: "{encoding}"\nRead from file: "given.TextGrid"\n{saves}', tmp_path)
    marked = [(name, [each for each in intervals if each[2]]) for name, intervals in tiers]
    for form in SAVES:
        assert read(tmp_path / f"{form}.TextGrid") == marked


@needs_praat
@pytest.mark.parametrize(
    "data",
    [
        *(PLAIN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "latin-1")),
        f"\ufeff{PLAIN}".encode("utf-16-be"),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r").encode(),
        PLAIN.replace('ooTextFile"\nObject class = ', 'ooTextFile short"\n').encode(),
        PLAIN.replace("\n1.5\n", ' ! 7 "a remark"\n\tends at: 15E-1 s\n', 1).encode(),
        PLAIN.replace("1.5", "3/2").replace("\n2\n", "\n+2.\n").encode(),
        (PLAIN.rstrip() + '\n9 "more than it declares"').encode(),
        PLAIN.replace("\n2\n5\n", "\n1\n5\n").encode(),
    ],
    ids=lambda data: str(len(data)),
)
def test_what_other_programs_write_and_praat_opens(tmp_path, data):
    (path := tmp_path / "talk.TextGrid").write_bytes(data)
    assert read(path) == read_by_praat(path) != []


@pytest.mark.parametrize(
    ("encoding", "text"), [("cp1252", "it’s “colère” – œ"), ("mac_roman", "colère"), ("mac_roman", "wütend")]
)
def test_the_encodings_that_praat_takes_on_windows_and_on_a_mac(tmp_path, encoding, text):
    (path := tmp_path / "talk.TextGrid").write_text(PLAIN.replace("colère", text), encoding)
    assert read_tiers(path)[0].intervals[0].text == text


@pytest.mark.parametrize(
    "intervals",
    [
        [(0, 6.25e-05, ""), (6.25e-05, 2, "happy")],
        [(-3, -0.5, "sad"), (-0.5, 2, "happy")],
        [(0, 2.00000001, "happy"), (2, 5, "")],
        [(2, 2, "sad"), (0, "2,0", "happy"), (3, "--undefined--", "sad")],
    ],
)
def test_odd_times_give_the_clip_from_0_to_2_s(folder, intervals):
    root = folder("talk.wav")
    (root / "talk.TextGrid").write_text(short_textgrid([("emotion", intervals)]))
    assert clips_of(root) == [("talk.wav", 0, 2, "", "happiness")]


def test_only_an_overlap_as_small_as_a_rounding_error_is_taken_away(tmp_path):
    intervals = [(0, 2.00000001, "a"), (2, 3.5, "b"), (3, 4, "c")]
    (path := tmp_path / "talk.TextGrid").write_text(short_textgrid([("words", intervals)]))
    assert read(path) == [("words", [(0, 2, "a"), *intervals[1:]])]


def test_tiers_with_the_same_name_are_both_read(folder):
    root = folder("talk.wav")
    tiers = [("emotion", [(0, 2, "happy")]), ("emotion", [(3, 4, "sad")])]
    (root / "talk.TextGrid").write_text(short_textgrid(tiers))
    both = [("talk.wav", 0, 2, "", "happiness"), ("talk.wav", 3, 4, "", "sadness")]
    assert clips_of(root) == clips_of(root, "emotion") == both
    assert clips_of(root, "emotion_2") == both[1:]


@needs_praat
@pytest.mark.parametrize("form", ["text file", "binary file"])
def test_a_file_that_is_cut_short_anywhere_is_refused(tmp_path, form):
    (path := tmp_path / "talk.TextGrid").write_text(PLAIN, "utf-8")
    praat(f'Read from file: "{path}"\nSave as {form}: "{path}"', tmp_path)
    whole = path.read_bytes()
    for length in range(0, len(whole) - 8, 3):
        path.write_bytes(whole[:length])
        with pytest.raises(XemoError, match="damaged or cut short"):
            read_tiers(path)
