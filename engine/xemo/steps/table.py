"""The steps that a model file can hold, by the names that it uses for them. A released name never changes."""

from xemo.steps.base import Step
from xemo.steps.kernel import RbfMap
from xemo.steps.linear import Affine, MergeClasses, Select, Standardise
from xemo.steps.speakers import StandardiseSpeakers

STEPS: dict[str, type[Step]] = {
    "select": Select,
    "standardise": Standardise,
    "standardise-speakers": StandardiseSpeakers,
    "affine": Affine,
    "rbf-map": RbfMap,
    "merge-classes": MergeClasses,
}
