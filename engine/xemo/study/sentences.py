"""A study's findings, each as one plain sentence."""

from typing import NamedTuple

from xemo.language import in_quotes, tr, trn
from xemo.study.contrasts import Contrast, Kind
from xemo.study.effects import Effect, MeasureAnalysis
from xemo.study.inference import FEWEST_PARTICIPANTS, Inference
from xemo.study.numbers import interval, signed_estimate, written_p, written_test
from xemo.study.terms import Slope


class _Wording(NamedTuple):
    """The ways to answer one kind of question."""

    topic: str
    """What is asked about, for a sentence that gives no answer."""
    positive: str
    negative: str
    unclear: str


_DIFFERENCE = _Wording(
    tr("the difference in {measure} between “{level}” and “{baseline}”"),
    tr("{measure} was higher for “{level}” than for “{baseline}”"),
    tr("{measure} was lower for “{level}” than for “{baseline}”"),
    tr("{measure} showed no clear difference between “{level}” and “{baseline}”"),
)
_INTERACTION = _Wording(
    tr("how {change} differs between “{other_level}” and “{other_baseline}”"),
    tr("{change} was more positive for “{other_level}” than for “{other_baseline}”"),
    tr("{change} was more negative for “{other_level}” than for “{other_baseline}”"),
    tr("{change} showed no clear difference between “{other_level}” and “{other_baseline}”"),
)
_OVERALL = _Wording(
    tr("the differences in {measure} by “{column}”"),
    tr("{measure} differed by “{column}”, and was highest for “{highest}” and lowest for “{lowest}”"),
    "",
    tr("{measure} showed no clear difference by “{column}”"),
)
_OVERALL_INTERACTION = _Wording(
    tr("how the pattern of {measure} over “{column}” differs by “{other_factor}”"),
    tr("the pattern of {measure} over “{column}” differed by “{other_factor}”"),
    "",
    tr("the pattern of {measure} over “{column}” showed no clear difference by “{other_factor}”"),
)
_TREND = _Wording(
    tr("the trend in {measure} over time"),
    tr("{measure} rose over time"),
    tr("{measure} fell over time"),
    tr("{measure} showed no clear trend over time"),
)
_SLOPE_BETWEEN = _Wording(
    tr("the slope of {measure} on “{column}” between participants"),
    tr("{measure} was higher in participants with a higher “{column}”"),
    tr("{measure} was lower in participants with a higher “{column}”"),
    tr("{measure} showed no clear relation to “{column}” between participants"),
)
_SLOPE_WITHIN = _Wording(
    tr("the slope of {measure} on “{column}” within participants"),
    tr("a participant’s {bare_measure} was higher when their “{column}” was above its average"),
    tr("a participant’s {bare_measure} was lower when their “{column}” was above its average"),
    tr("{measure} showed no clear relation to “{column}” within participants"),
)


def sentence(effect: Effect, analysis: MeasureAnalysis) -> str:
    """State the corrected answer where there is one, and otherwise the model's."""
    contrast, found, wording = effect.contrast, effect.best, _wording_of(effect.contrast)
    words = _words(effect, analysis)
    topic = wording.topic.format(**words)
    if found is None:
        text = tr("{} cannot be estimated, since a group or visit that it needs has no participant.").format(
            topic
        )
    elif effect.is_withheld:
        text = tr("no finding is stated on {}, since {}.").format(topic, effect.setup_difference)
    elif found.p is None:
        text = tr("{} could not be tested: {}.").format(topic, _untested(effect, found))
    else:
        sign = wording.negative if (found.estimate or 0) < 0 else wording.positive
        claim = (sign if found.is_found else wording.unclear).format(**words)
        if found.is_found and wording is _OVERALL_INTERACTION:
            claim = tr("{}, most of all in that {}").format(claim, _largest_interaction(analysis))
        text = f"{claim}{_adjustment(effect, analysis)}: {_figures(effect, found)}."
    if contrast.other_level and not contrast.is_interaction:
        text = tr("for “{}”, {}").format(contrast.other_level, text)
    for name, kept in analysis.terms.observations.scope.items():
        text = tr("where “{}” is {}, {}").format(name, in_quotes(kept, tr("or")), text)
    return text[:1].upper() + text[1:]


def _wording_of(contrast: Contrast) -> _Wording:
    """Choose the sentence templates for this kind of contrast."""
    if contrast.slope:
        return _SLOPE_WITHIN if contrast.slope is Slope.WITHIN else _SLOPE_BETWEEN
    if contrast.kind is Kind.OVERALL:
        return _OVERALL_INTERACTION if contrast.is_interaction else _OVERALL
    if contrast.is_interaction:
        return _INTERACTION
    return _TREND if contrast.kind is Kind.TREND else _DIFFERENCE


def _words(effect: Effect, analysis: MeasureAnalysis) -> dict[str, str]:
    """Return what goes into the gaps of a wording."""
    contrast, measure = effect.contrast, effect.measure.name
    if contrast.kind is Kind.TREND:
        change = _TREND.topic
    elif effect.is_paired:
        change = tr("the change in {measure} from “{baseline}” to “{level}”")
    else:
        change = tr("the gap in {measure} from “{baseline}” to “{level}”")
    means = sorted(analysis.best.means, key=lambda each: each.mean)
    fields = ("column", "level", "baseline", "other_factor", "other_level", "other_baseline")
    return {name: getattr(contrast, name) for name in fields} | {
        "measure": measure,
        "bare_measure": measure.removeprefix("the "),
        "change": change.format(measure=measure, baseline=contrast.baseline, level=contrast.level),
        "lowest": ", ".join(means[0].levels),
        "highest": ", ".join(means[-1].levels),
    }


def _largest_interaction(analysis: MeasureAnalysis) -> str:
    """Say which way the largest part of an overall interaction goes, since its test has no direction."""
    sizes = [
        (each.best.estimate or 0, each)
        for each in analysis.effects
        if each.best and each.contrast.is_interaction and each.contrast.kind is Kind.DIFFERENCE
    ]
    size, largest = max(sizes, key=lambda pair: abs(pair[0]))
    return (_INTERACTION.negative if size < 0 else _INTERACTION.positive).format(**_words(largest, analysis))


def _adjustment(effect: Effect, analysis: MeasureAnalysis) -> str:
    """Name the other columns of the model, which this answer holds equal."""
    rows = analysis.terms.observations
    others = rows.factors if effect.contrast.slope else [rows.against] if rows.against else []
    names = [*(each.name for each in others), *(each.name for each in rows.covariates)]
    return tr(", adjusted for {}").format(in_quotes(names)) if names else ""


def _figures(effect: Effect, found: Inference) -> str:
    """Format a finding's numbers: its estimate, interval, test and number of participants."""
    p = written_p(found.p)
    test = f"{written_test(found)}, p {p if p.startswith('<') else f'= {p}'}, {_participants(effect)}"
    if found.estimate is None:
        return ", ".join(filter(None, [test, effect.source]))
    return tr("{} (95% interval {}, {})").format(_estimate(effect, found), interval(found), test)


def _untested(effect: Effect, found: Inference) -> str:
    """Say why an effect has no test, with its estimate if it has one."""
    if found.estimate is None:
        return tr("{} are too few, or too much alike").format(_participants(effect))
    reason = tr("{} in {}; a test needs {} in each group, who are not all alike")
    return reason.format(_estimate(effect, found), _participants(effect), FEWEST_PARTICIPANTS)


def _estimate(effect: Effect, found: Inference) -> str:
    """Format an estimate with its sign, its unit for a slope or trend, and its source."""
    text, contrast = signed_estimate(found), effect.contrast
    if contrast.slope:
        text = tr("{} per unit of “{}”").format(text, contrast.column)
    elif contrast.kind is Kind.TREND:
        text = tr("{} per {}").format(text, contrast.time_unit)
    return ", ".join(filter(None, [text, effect.source]))


def _participants(effect: Effect) -> str:
    """Count an effect's participants in words."""
    return trn("{} participant", "{} participants", effect.participants).format(effect.participants)
