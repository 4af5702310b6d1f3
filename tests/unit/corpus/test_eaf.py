"""The times and values of ELAN's annotations."""

import pytest

from annotated import clips_of
from xemo.annotations.tier_files import read_tiers
from xemo.corpus.load import gather_clips, load_corpus
from xemo.errors import XemoError
from xemo.segments.selection import Selection


def eaf(times, *parts):
    """Slots are known by their place among `times`, where None is an unaligned one."""
    values = ["" if time is None else f'TIME_VALUE="{time}"' for time in times]
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="ts{place}" {value}/>' for place, value in enumerate(values))
    inside = "".join([f"<HEADER/><TIME_ORDER>{slots}</TIME_ORDER>", *parts])
    return f"<ANNOTATION_DOCUMENT>{inside}</ANNOTATION_DOCUMENT>"


def tier(name, *annotations, more=""):
    wrapped = "".join(f"<ANNOTATION>{each}</ANNOTATION>" for each in annotations)
    return f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{name}" {more}>{wrapped}</TIER>'


def aligned(text, start, end, more=""):
    slots = f'ANNOTATION_ID="{text}" TIME_SLOT_REF1="ts{start}" TIME_SLOT_REF2="ts{end}" {more}'
    return f"<ALIGNABLE_ANNOTATION {slots}><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION>"


def referring(text, parent, after=""):
    links = f'ANNOTATION_ID="{text}" ANNOTATION_REF="{parent}"' + (
        after and f' PREVIOUS_ANNOTATION="{after}"'
    )
    return f"<REF_ANNOTATION {links}><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></REF_ANNOTATION>"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "talk.eaf").write_text(text, "utf-8")
        return {each.name: each for each in read_tiers(tmp_path / "talk.eaf")}

    return read


@pytest.mark.parametrize(
    ("times", "slots", "spans"),
    [
        ([0, None, None, 4500], [(0, 1), (2, 3)], [(0, 2.25), (2.25, 4.5)]),
        ([0, None, None, 3000], [(0, 1), (1, 2), (2, 3)], [(0, 1), (1, 2), (2, 3)]),
        ([0, 3000, None, None], [(0, 3), (3, 2), (2, 1)], [(0, 1), (1, 2), (2, 3)]),
        ([0, 1000, None, None, 3000, 4000], [(0, 1), (2, 3), (4, 5)], [(0, 1), (1, 3), (3, 4)]),
        ([None, 2000, 5000, None, 6000], [(0, 1), (2, 3)], [(0, 2), (5, 6)]),
    ],
)
def test_unaligned_annotations_share_their_stretch_evenly(read, times, slots, spans):
    marked = [aligned(f"w{place}", *each) for place, each in enumerate(slots)]
    assert [each[:2] for each in read(eaf(times, tier("words", *marked)))["words"].intervals] == spans


def test_dependent_tiers_at_any_depth_and_in_any_order(read):
    tiers = read(
        eaf(
            [1000, None, None, 5000],
            tier("gloss", referring("PL", "-s"), more='PARENT_REF="morphs"'),
            tier(
                "morphs", referring("-s", "cats", "cat"), referring("cat", "cats"), more='PARENT_REF="words"'
            ),
            tier("sounds", aligned("dh", 0, 1), aligned("e", 1, 2), more='PARENT_REF="words"'),
            tier("words", aligned("cats", 2, 3), aligned("the", 0, 2), more='PARENT_REF="turns"'),
            tier("turns", aligned("the cats", 0, 3), more='PARTICIPANT="Anna"'),
        )
    )
    assert {name: each.intervals for name, each in tiers.items()} == {
        "gloss": [(4, 5, "PL")],
        "morphs": [(3, 4, "cat"), (4, 5, "-s")],
        "sounds": [(1, 2, "dh"), (2, 3, "e")],
        "words": [(1, 3, "the"), (3, 5, "cats")],
        "turns": [(1, 5, "the cats")],
    }
    assert {each.participant for each in tiers.values()} == {"Anna"}


def test_a_long_subdivision_keeps_every_annotation(read):
    words = [aligned(f"w{place}", place, place + 1) for place in range(1995)]
    intervals = read(eaf([0, *[None] * 1994, 1995_000], tier("words", *words)))["words"].intervals
    assert intervals == [(place, place + 1, f"w{place}") for place in range(1995)]


@pytest.mark.parametrize(
    ("entries", "second"),
    [
        ('<CV_ENTRY DESCRIPTION="anger">1</CV_ENTRY><CV_ENTRY DESCRIPTION="joy">sad</CV_ENTRY>', "sad"),
        (
            '<CV_ENTRY_ML CVE_ID="a"><CVE_VALUE>1</CVE_VALUE><CVE_VALUE>angry</CVE_VALUE></CV_ENTRY_ML>'
            '<CV_ENTRY_ML CVE_ID="b"><CVE_VALUE DESCRIPTION="sad">2</CVE_VALUE></CV_ENTRY_ML>',
            "",
        ),
    ],
)
def test_a_controlled_vocabulary_explains_its_codes(folder, entries, second):
    root = folder("talk.wav")
    codes = tier("codes", aligned("1", 0, 1), aligned(second, 1, 2, 'CVE_REF="b"'))
    kind = '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="codes" CONTROLLED_VOCABULARY_REF="list"/>'
    vocabulary = f'<CONTROLLED_VOCABULARY CV_ID="list">{entries}</CONTROLLED_VOCABULARY>'
    (root / "talk.eaf").write_text(eaf([0, 1000, 2000], codes, kind, vocabulary))
    assert clips_of(root) == [("talk.wav", 0, 1, "", "anger"), ("talk.wav", 1, 2, "", "sadness")]


def test_annotations_that_can_have_no_times_are_counted(folder):
    root = folder("talk.wav")
    marked = tier("emotion", aligned("sad", 0, 1), aligned("happy", 2, 3))
    (root / "talk.eaf").write_text(eaf([0, 1000, None, None], marked))
    assert "1 annotation has no times, and is left out. Align it in ELAN." in load_corpus(root).notes
    assert [each.status for each in Selection(tier="emotion").of(gather_clips([root]))] == [
        "ok",
        "annotations without times on the tier “emotion”: 1",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<html/>",
        eaf([0, 1000], tier("words", aligned("a", 0, 7))),
        eaf([0, 1000], tier("a", more='PARENT_REF="b"'), tier("b", more='PARENT_REF="a"')),
        eaf([0, 1000])[:-5],
    ],
)
def test_a_damaged_file_is_refused(read, text):
    with pytest.raises(XemoError, match="save it again in ELAN"):
        read(text)
