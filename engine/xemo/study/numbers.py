"""A study's numbers as a reader sees them. The window, the sentences and the report all write them so."""

from math import floor, log10

from xemo.language import tr
from xemo.study.estimates import CellMean
from xemo.study.inference import Inference

_MOST_DECIMALS = 8


def written(number: float | None, decimals: int = 2) -> str:
    """Format a number with a true minus sign, or return "" for None."""
    return "" if number is None else f"{number:z.{decimals}f}".replace("-", "−")


def written_p(p: float | None) -> str:
    """Write a p-value. One that is under 0.05 never looks as if it were not."""
    if p is None or p < 0.001:
        return "" if p is None else "< 0.001"
    return f"{min(p, 0.0499):.4f}" if 0.0495 <= p < 0.05 else f"{p:.3f}"


def decimals_for(found: Inference) -> int:
    """Return two, or more where a slope is so small that its interval would have fewer than two digits."""
    size = max(abs(each or 0) for each in (found.estimate, found.low, found.high))
    return min(max(2, 1 - floor(log10(size))), _MOST_DECIMALS) if size > 10**-_MOST_DECIMALS else 2


def signed_estimate(found: Inference) -> str:
    """Format an estimate, with a plus sign if it is above zero."""
    text = written(found.estimate, decimals_for(found))
    return f"+{text}" if text.strip("0.") and not text.startswith("−") else text


def interval(found: Inference) -> str:
    """Format an interval as "low to high", or return "" if there is none."""
    ends = (written(each, decimals_for(found)) for each in (found.low, found.high))
    return "" if found.low is None else tr("{} to {}").format(*ends)


def estimate_with_interval(found: Inference | None) -> str:
    """Format an estimate, followed by its interval in brackets if it has one."""
    estimate = written(found.estimate, decimals_for(found)) if found else ""
    return f"{estimate} ({interval(found)})" if found and found.low is not None else estimate


def mean_with_interval(cell: CellMean) -> str:
    """Format a cell's estimated mean, followed by its interval in brackets if it has one."""
    ends = "" if cell.low is None else tr(" ({} to {})").format(written(cell.low), written(cell.high))
    return written(cell.mean) + ends


def mean_and_sd(cell: CellMean) -> str:
    """Format a cell's observed mean, followed by its standard deviation in brackets if it has one."""
    return written(cell.observed_mean) + ("" if cell.sd is None else f" ({written(cell.sd)})")


def written_test(found: Inference | None) -> str:
    """Write the test statistic with its degrees of freedom, as in "t(11) = 2.31"."""
    if not found or found.degrees_of_freedom is None:
        return ""
    degrees = f"{found.degrees_of_freedom:.1f}".removesuffix(".0")
    name = f"F({found.numerator_degrees}, {degrees})" if found.estimate is None else f"t({degrees})"
    return f"{name} = {written(found.statistic)}"
