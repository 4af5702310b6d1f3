"""The columns of the page's tables of effects and of means."""

from xemo.language import tr
from xemo.study.analysis import Study
from xemo.study.effects import Effect
from xemo.study.numbers import (
    estimate_with_interval,
    mean_and_sd,
    mean_with_interval,
    written,
    written_p,
    written_test,
)
from xemo_gui.widgets.table_view import Column


def effect_columns(study: Study) -> list[Column]:
    """Return the columns of the table of effects. A study that is corrected by ear has no effect size."""
    columns = [
        Column(tr("Question"), _title),
        Column(tr("Participants"), lambda each: str(each.participants), 92),
        Column(tr("Estimate (95% interval)"), lambda each: estimate_with_interval(each.best), 200),
        Column(
            tr("Test"), lambda each: tr("setups differ") if each.is_withheld else written_test(each.best), 150
        ),
        Column(tr("p"), lambda each: written_p(each.best and each.best.p), 66),
    ]
    size = Column(tr("Hedges’ g"), lambda each: written(each.best and each.best.effect_size), 85)
    return columns if study.is_corrected else [*columns, size]


def mean_columns(study: Study) -> list[Column]:
    columns = [
        Column(", ".join(study.factors), lambda each: ", ".join(each.levels) or tr("All")),
        Column(tr("Participants"), lambda each: str(each.participants), 92),
        Column(tr("Estimated mean (95% interval)"), mean_with_interval, 230),
    ]
    return columns if study.is_corrected else [*columns, Column(tr("Observed mean (SD)"), mean_and_sd, 170)]


def _title(effect: Effect) -> str:
    return (
        tr("{} (primary)").format(effect.contrast.question) if effect.is_primary else effect.contrast.question
    )
