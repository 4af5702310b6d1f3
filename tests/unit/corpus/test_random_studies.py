"""In a thousand random studies, none is joined wrongly without a question."""

import pytest

from random_studies import random_study
from xemo.corpus.listing import Listing
from xemo.corpus.load import read_listing
from xemo.corpus.revise import confirmed
from xemo.corpus.settings import CorpusSettings
from xemo.errors import XemoError

STUDIES = 1000


def faults_in(corpus, study):
    """Return what is wrong in a corpus, and what it only lacks."""
    wrong, lacking, pairs = [], [], set()
    for clip in corpus.clips:
        name = clip.recording.path.relative_to(corpus.root).as_posix()
        person, visit = study.files[name]
        truth = {"Group": person.group, "Secret": person.secret}
        truth |= {"Score": f"{person.secret}{visit + 1}"} if "Score" in study.sheet else {}
        wrong += [
            (name, heading) for heading in truth if clip.columns.get(heading) not in (None, truth[heading])
        ]
        lacking += [(name, heading) for heading in truth if heading not in clip.columns]
        if clip.recording.speaker:
            pairs.add((clip.recording.speaker, person.code))
    if any(len(set(side)) < len(pairs) for side in zip(*pairs, strict=True)):
        wrong.append(("people are merged or split", sorted(pairs)))
    return wrong, lacking


def outcome_of(seed, folder):
    study = random_study(seed)
    (folder / "people.csv").write_text(study.sheet, "utf-8")
    listing = Listing(folder, sorted(study.files), ["people.csv"])
    settings = CorpusSettings(sheet="people.csv" if seed % 2 else None)
    try:
        corpus = read_listing(listing, settings)
    except XemoError:
        return "refused, though it has one reading" if study.has_one_reading else "refused"
    if corpus.questions_about_people:
        agreed = confirmed(corpus)
        if read_listing(listing, agreed.settings, kept=agreed.manifest).update:
            return "changed by confirming"
        return "asked, though it has one reading" if study.has_one_reading else "asked"
    wrong, lacking = faults_in(corpus, study)
    if wrong:
        return "joined wrongly"
    return "incomplete, though it has one reading" if lacking and study.has_one_reading else "joined"


@pytest.mark.parametrize("seed", [1169, 1362, 1582, 1825])
def test_rare_studies_that_were_once_misread(seed, tmp_path):
    assert outcome_of(seed, tmp_path) in ("joined", "asked")


def test_no_study_is_joined_wrongly_without_a_question(tmp_path):
    seeds = {}
    for seed in range(STUDIES):
        seeds.setdefault(outcome_of(seed, tmp_path), []).append(seed)

    assert {
        outcome: own for outcome, own in seeds.items() if outcome not in ("joined", "asked", "refused")
    } == {}
    # Asking about everything would pass too, and so would studies that are all plain.
    assert len(seeds["joined"]) > 0.7 * STUDIES and len(seeds["asked"]) > 0.05 * STUDIES
    assert sum(random_study(seed).has_one_reading for seed in range(STUDIES)) > 0.3 * STUDIES
