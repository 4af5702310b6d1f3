"""The part of the methods that says how the participants' values were analysed."""

from collections.abc import Callable, Iterator

from xemo.evaluate.significance import LEVEL
from xemo.language import in_quotes
from xemo.study.analysis import Study
from xemo.study.contrasts import Kind
from xemo.study.correction import Correction
from xemo.study.inference import FEWEST_PARTICIPANTS
from xemo.study.measures import SADNESS, VALENCE
from xemo.study.numbers import written
from xemo.study.report.prose import counted, listed
from xemo.study.terms import Slope

Cite = Callable[..., str]
"""A function that adds the works with these keys to the references, and returns their numbers in brackets."""


def about_the_model(study: Study, cite: Cite) -> Iterator[str]:
    """Yield the sentences that describe the statistical model and its tests."""
    terms, rows = study.analysis.terms, study.rows
    count, people = len(terms.rows), len(set(terms.participants.tolist()))
    if count > people:
        yield (
            f"We fitted a linear mixed model with a random intercept for each participant to {count:,} "
            f"values of {counted(people, 'participant')}, by restricted maximum likelihood. Everyone with "
            "data counted, whichever conditions they lacked; that assumes that values are missing at "
            "random."
        )
    else:
        yield (
            "We fitted a linear model by least squares, with one value for each of "
            f"{counted(people, 'participant')}."
        )
    if study.factors:
        which = "combination" if len(study.factors) > 1 else "level"
        baselines = listed([f"“{level}” for “{name}”" for name, level in study.baselines.items()])
        yield (
            f"It had a mean for each {which} of {in_quotes(list(study.factors))}. The baseline was "
            f"{baselines}."
        )
    if rows.against:
        yield _about_the_slope(rows.against.name, list(terms.slope_terms))
    if rows.covariates:
        kinds = [
            f"“{each.name}” (as {'a number' if each.is_numeric else 'categories'})"
            for each in rows.covariates
        ]
        yield f"It was adjusted for {listed(kinds)}."
    if rows.adjusts_for_visit:
        yield "XEmo added the visit to the model, since the participants did not all have the same visits."
    if rows.pools_visits:
        yield "Within a condition, the utterances of all of a participant’s visits were pooled."
    if rows.against or rows.covariates:
        yield (
            "Speech that lacked a value of any of these was left out, and means are given at their averages."
        )
    if trend := next((each.contrast for each in study.effects if each.contrast.kind is Kind.TREND), None):
        yield f"A trend was the slope of the straight line through the visits’ means, per {trend.time_unit}."
    yield from _about_the_tests(study, cite)


def _about_the_slope(name: str, slopes: list[Slope]) -> str:
    """Say how a numeric column entered the model."""
    if slopes == [Slope.PLAIN]:
        return f"“{name}” entered as a straight line."
    parts = {
        Slope.WITHIN: "each value’s departure from the participant’s own mean (within participants)",
        Slope.BETWEEN: "each participant’s mean (between participants)",
    }
    return (
        f"“{name}” entered as a straight line in "
        f"{listed([parts[each] for each in slopes], 'and another in')}."
    )


def _about_the_tests(study: Study, cite: Cite) -> Iterator[str]:
    """Yield the sentences on standard errors, tests, corrections for their number, and effect sizes."""
    tested = [each for each in study.effects if each.best and each.best.p is not None]
    if any(each.is_withheld for each in study.effects):
        yield (
            "Before testing, the recordings being compared were checked for differences in echo, "
            "bandwidth, noise and the length of turns. Where they differed, no test was made."
        )
    if not tested:
        if not any(each.is_withheld for each in study.effects):
            yield f"Nothing was tested, for want of {FEWEST_PARTICIPANTS} differing participants in a group."
        return
    yield (
        "Standard errors were cluster-robust by participant (CR2), with Satterthwaite’s degrees of "
        f"freedom{cite('cr2')}, so equal variances were not assumed."
    )
    if study.analysis.is_skewed and not study.is_corrected:
        yield (
            "Since the shares lay near one end of their range, the standard error from the pooled variance "
            "was used wherever it was the larger."
        )
    if any(each.contrast.kind is Kind.OVERALL for each in tested):
        yield "Several differences were tested together by the approximate Hotelling test (HTZ)."
    yield f"Tests were two-sided, at the {LEVEL:.0%} level."
    chooser = "the analyst chose" if study.design.primary else "XEmo suggested from the design"
    yield (
        f"The primary question, which {chooser}, was “{study.primary.contrast.title}”; its p was not "
        "adjusted."
    )
    if (secondary := sum(not each.is_primary for each in tested)) > 1:
        yield (
            f"The p-values of the {secondary} secondary questions were adjusted among themselves by Holm’s "
            f"method{cite('holm1979')}; the 95% intervals were not."
        )
    if any(each.best and each.best.effect_size is not None for each in tested):
        yield (
            f"Effect sizes are Hedges’ g{cite('hedges1981')}: the difference in units of the pooled "
            "standard deviation of the participants’ values in the two conditions, also for changes within "
            "participants."
        )


def about_the_correction(study: Study, cite: Cite) -> Iterator[str]:
    """Yield the sentences on how the estimates were corrected by ear, or why they were not."""
    if not (correction := study.analysis.correction):
        if shortage := study.analysis.shortage:
            yield f"No figure was corrected by ear. {shortage}"
        return
    sample, measure = correction.sample, study.measure
    yield (
        "All means and effects were corrected for the model’s errors by prediction-powered "
        f"inference{cite('ppi')}, from {counted(len(sample.labels), 'utterance')} labelled by ear, "
        f"{_how_drawn(study, correction)}. Clips that the listener could not label, and any that the model "
        "had learned from, were not among them."
    )
    if measure.key == VALENCE:
        yield (
            "A negative, neutral or positive label counted as −1, 0 or +1, and the score was the model’s "
            "valence."
        )
    elif measure.key == SADNESS:
        yield (
            "A label counted as 1 if it was “sadness” and as 0 if not, so the corrected figure is the "
            "share of utterances that would sound sad to the listener. Only labels that were given with that "
            "answer on offer counted, and the score was the model’s score for sounding sad."
        )
    else:
        yield (
            f"A label counted as 1 if it was “{measure.share_of}” and as 0 if not, so the corrected share "
            "is that of whole utterances which the listener would label so. The score was the model’s "
            "probability of it."
        )
    yield (
        "The labels were regressed on the same terms and on the score, weighted by the inverse of their "
        "chance of being drawn and so that each participant’s value weighed equally. Those coefficients "
        "were added to λ times the coefficients for the scores of all utterances, where λ is the slope on "
        f"the score. It was {written(correction.weight_of_model)}, and was not limited to any range."
    )
    yield (
        "The robust variance covered both fits together. It was raised where the labels that weighed most "
        "had smaller errors than the average, and took the lesser of the two fits’ degrees of freedom. "
        "Corrected figures have no standardised effect size, since a few labels cannot give the spread "
        "between participants."
    )


def _how_drawn(study: Study, correction: Correction) -> str:
    """Say how the labelled clips were drawn: evenly over strata, as a simple random sample, or both."""
    labels = [study.data.by_ear.labels[at] for at in correction.sample.utterances.tolist()]
    evenly, simple = (
        "drawn at random and evenly over participants and visits",
        "taken as a simple random sample",
    )
    count = sum(each.chance is not None for each in labels)
    return evenly if count == len(labels) else f"{count} {evenly} and the rest {simple}" if count else simple
