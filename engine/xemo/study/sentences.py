"""A study's findings and cautions, in plain words."""

from collections.abc import Sequence

from xemo.evaluate.significance import LEVEL
from xemo.labelling.batch import FOR_A_STUDY
from xemo.language import some_of, tr, trn
from xemo.study.data import ByEar, StudyData
from xemo.study.effects import Effect
from xemo.study.inference import FEWEST_PARTICIPANTS, Inference
from xemo.study.levels import in_natural_order
from xemo.study.measures import StudyMeasure
from xemo.study.rectifier import FEWEST_LABELS

_SMALL_STUDY = 10


def written(number: float | None) -> str:
    return "" if number is None else f"{number:z.2f}".replace("-", "−")


def written_p(p: float | None) -> str:
    return "" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def sentence(effect: Effect) -> str:
    """About the corrected estimate, where there is one."""
    contrast, found = effect.contrast, effect.best
    words = {
        "measure": effect.measure.name,
        "level": contrast.level,
        "baseline": contrast.baseline,
        "other": contrast.other_level,
        "other_baseline": contrast.other_baseline,
    }
    if contrast.other_baseline:
        subject = (
            tr("the change in {measure} from “{baseline}” to “{level}”")
            if effect.is_paired
            else tr("the gap in {measure} from “{baseline}” to “{level}”")
        ).format(**words)
        pair = contrast.other_level, contrast.other_baseline
    else:
        subject, pair = effect.measure.name, (contrast.level, contrast.baseline)
        if contrast.other_factor:
            subject = tr("for “{other}”, {measure}").format(**words)
    if found is None:
        text = tr("{0} cannot be compared between “{1}” and “{2}”: no participants have what that needs.")
    elif found.is_found:
        text = (
            tr("{0} was higher for “{1}” than for “{2}”: {3}.")
            if found.estimate > 0
            else tr("{0} was lower for “{1}” than for “{2}”: {3}.")
        )
    elif found.p is not None:
        text = tr("{0} showed no clear difference between “{1}” and “{2}”: {3}.")
    else:
        text = tr("{0} could not be tested between “{1}” and “{2}”: {3}.")
    text = text.format(subject, *pair, found and _figures(effect, found))
    if found and found.is_found and effect.setups_differ and not effect.corrected:
        text += " " + tr("That may be due to the recordings, and not to the speakers.")
    return text[:1].upper() + text[1:]


def _figures(effect: Effect, found: Inference) -> str:
    people = trn("{} participant", "{} participants", effect.participants).format(effect.participants)
    estimate = ("+" if round(found.estimate, 2) > 0 else "") + written(found.estimate)
    if found.p is None:
        reason = tr("{} in {}; a test needs {} in each group, who are not all alike")
        return reason.format(estimate, people, FEWEST_PARTICIPANTS)
    p = written_p(found.p)
    return tr("{}{} (95% interval {} to {}, p {}, {})").format(
        estimate,
        tr(", corrected by ear") if effect.corrected else "",
        written(found.low),
        written(found.high),
        p if p.startswith("<") else f"= {p}",
        people,
    )


def about_trust(data: StudyData, measure: StudyMeasure, effects: Sequence[Effect]) -> str:
    """Why the findings cannot be taken at their word, or nothing."""
    if measure.is_voice_measure:
        return ""
    if not measure.is_heard_by_ear:
        return tr("Arousal is the model's own estimate. Labels by ear do not check or correct it.")
    if not data.by_ear.labels:
        text = tr(
            "Not checked by ear. These figures are the model's alone: it may understate differences, "
            "or be biased against one group."
        )
        return f"{text} {_what_to_label(data.left_to_check, effects)}"
    if (check := data.by_ear.check) and check.is_like_chance:
        return tr(
            "In the check by ear the model was not clearly better than chance. "
            "Rely only on figures that are corrected by ear, which then rest on your labels."
        )
    if any(each.uncorrected and not each.corrected for each in effects):
        return tr(
            "Too few clips have been checked by ear: each group and visit needs {} at least. "
            "Figures that are not called corrected are the model's alone."
        ).format(FEWEST_LABELS)
    if not (check and check.uar):
        return tr("The check by ear cannot yet tell whether the model is better than chance.")
    return ""


def _what_to_label(left: int, effects: Sequence[Effect]) -> str:
    if not left:
        return tr("No clip is left to check: those that the model learned from cannot count.")
    if left < 2 * FEWEST_LABELS or not any(each.is_correctable for each in effects):
        text = tr("There are too few clips to correct them by ear: each group and visit needs {}.")
        return text.format(FEWEST_LABELS)
    if left < FOR_A_STUDY:
        return tr("Label all {} clips to correct them.").format(left)
    return tr("Label {} random clips to correct them.").format(FOR_A_STUDY)


def about_sample(by_ear: ByEar, effects: Sequence[Effect]) -> str:
    if not (by_ear.passed_over and any(each.corrected for each in effects)):
        return ""
    return trn(
        "Speech has joined the study since the check by ear. Check {:,} more clip to make the sample random.",
        "Speech has joined the study since the check by ear. "
        "Check {:,} more clips to make the sample random.",
        by_ear.passed_over,
    ).format(by_ear.passed_over)


def about_setups(effects: Sequence[Effect]) -> str:
    unlike = [each for each in effects if each.setups_differ and not each.contrast.other_baseline]
    if not unlike:
        return ""
    pairs = dict.fromkeys(
        tr("“{}” and “{}”").format(each.contrast.baseline, each.contrast.level) for each in unlike
    )
    text = tr(
        "The recordings of {} sound unlike each other in nearly every utterance, as with another microphone, "
        "room or task, much longer turns, or groups of different sex or language. "
        "That alone can give a false finding."
    ).format(some_of(list(pairs)))
    if unlike[0].measure.is_heard_by_ear:
        text += " " + tr("Figures that are corrected by ear allow for it.")
    return text


def about_more_labels(by_ear: ByEar, effects: Sequence[Effect]) -> str:
    gains = [each.narrowing for each in effects if each.corrected and each.corrected.p is not None]
    if not gains or by_ear.left == 0:
        return ""
    if (gain := round(100 * sum(gains) / len(gains))) < 2:
        return tr(
            "More labels by ear would hardly narrow the corrected intervals: that takes more participants."
        )
    return tr("Labelling {} more clips by ear would narrow the corrected intervals by about {}%.").format(
        min(len(by_ear.labels), by_ear.left or len(by_ear.labels)), gain
    )


def about_participants(effects: Sequence[Effect]) -> list[str]:
    notes = []
    for is_paired, note in (
        (True, tr("Participants left out of comparisons for which they lack a recording: {}.")),
        (False, tr("Participants left out between groups, since they are in more than one: {}.")),
    ):
        if names := {name for each in effects if each.is_paired is is_paired for name in each.left_out}:
            notes.append(note.format(some_of([f"“{each}”" for each in in_natural_order(names)], 12)))
    tests = [each.best for each in effects if each.best]
    if any(not each.is_found and (each.p_unadjusted or 1) < LEVEL for each in tests):
        note = tr(
            "Each p allows for the number of comparisons, and the intervals do not. "
            "So a difference can be unclear though its interval leaves out 0."
        )
        notes.append(note)
    tested = [each.participants for each in effects if each.best and each.best.p is not None]
    if tested and min(tested) < _SMALL_STUDY:
        note = tr(
            "Some comparisons rest on only {} participants. So few show only large differences, "
            "and “no clear difference” does not mean that there is none."
        )
        notes.append(note.format(min(tested)))
    return notes
