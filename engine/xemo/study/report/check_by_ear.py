"""What the report says of the check by ear."""

from collections.abc import Collection, Iterator
from dataclasses import astuple

from xemo.evaluate.metrics import Estimate
from xemo.labelling.labels import HumanLabel
from xemo.labelling.round import FEWEST_FOR_A_SCORE
from xemo.language import in_quotes
from xemo.study.analysis import Study
from xemo.study.label_sample import about_labels_set_aside
from xemo.study.numbers import written
from xemo.study.report.prose import counted


def about_the_check(study: Study) -> Iterator[str]:
    """Yield the section's paragraphs."""
    by_ear = study.data.by_ear
    if study.measure.is_voice_measure:
        yield "This measure owes nothing to a model of emotion, so it needs no check by ear."
        return
    if not (by_ear.labels or by_ear.check):
        reason = about_labels_set_aside(by_ear) or "No check by ear was done."
        yield f"{reason} So how often the model is right on these recordings is not known."
        return
    count = counted(len(by_ear.labels), "utterance")
    labels = by_ear.labels.values()
    is_recorded = all(each.chance is not None for each in labels)
    drawn = "drawn at random" if is_recorded else "with no record of how each was drawn"
    yield f"A listener labelled {count} of participants, {drawn}. {_blindness(labels)}"
    if not (check := by_ear.check):
        yield f"A score needs at least {FEWEST_FOR_A_SCORE} that the model has not learned from."
        return
    text = (
        f"Of {check.count} labels that count in the score, the model agreed with {_percent(check.accuracy)}"
    )
    if uar := check.uar:
        text += (
            f". With each class given equal weight (unweighted average recall), it agreed with "
            f"{_percent(uar)}, where chance is {check.chance:.1f}%"
        )
    unheard = in_quotes(check.unheard, "or")
    yield f"{text}." + (f" The listener never chose {unheard}." if unheard else "")
    if sadness := by_ear.sadness:
        yield (
            f"The listener heard sadness in {sadness.sad} utterances, and not in {sadness.others}. The "
            f"score for sounding sad was higher for the sad one in {_percent(sadness.area)} of such pairs "
            "(the area under the ROC curve), where chance is 50%."
        )
    if not (agreement := by_ear.agreement):
        yield "Agreement with a second listener was not measured."
        return
    text = f"A second listener labelled {agreement.count} of them, and agreed on {agreement.percent:.1f}%"
    if kappa := agreement.kappa:
        text += " (Cohen’s kappa {}, 95% interval {} to {})".format(*map(written, astuple(kappa)))
    yield f"{text}."


def _blindness(labels: Collection[HumanLabel]) -> str:
    """Say whether the listener was blind to the groups and visits."""
    answers = [each.is_blind for each in labels]
    if set(answers) == {True}:
        return "By their own account, the listener was blind to the groups and visits."
    if set(answers) == {False}:
        return "The listener was not blind: they knew, or could tell, who was in which group or visit."
    if set(answers) <= {None}:
        return "Whether the listener was blind to the groups and visits was not recorded."
    return (
        f"By their own account, the listener was blind to the groups and visits for {answers.count(True)} "
        f"of them and not blind for {answers.count(False)}; for {answers.count(None)} it was not recorded."
    )


def _percent(score: Estimate) -> str:
    """Format a percentage with its interval."""
    return f"{score.value:.1f}% (95% interval {score.low:.1f} to {score.high:.1f})"
