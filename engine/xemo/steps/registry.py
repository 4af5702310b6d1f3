"""The steps that a model file can hold, by the names that it uses for them. A released name never changes."""

from xemo.steps.base import Step
from xemo.steps.kernel import KernelSum, RbfMap
from xemo.steps.linear import Affine, MergeClasses, Select, Standardise
from xemo.steps.mixture import SpeakerMixture
from xemo.steps.nonlinear import Tanh, UnitLength
from xemo.steps.rooms import RoomCorrection
from xemo.steps.sparse import SparseCode
from xemo.steps.speakers import StandardiseSpeakers

STEPS: dict[str, type[Step]] = {
    "select": Select,
    "standardise": Standardise,
    "standardise-speakers": StandardiseSpeakers,
    "affine": Affine,
    "rbf-map": RbfMap,
    "kernel-sum": KernelSum,
    "tanh": Tanh,
    "unit-length": UnitLength,
    "sparse-code": SparseCode,
    "speaker-mixture": SpeakerMixture,
    "merge-classes": MergeClasses,
    "room-correction": RoomCorrection,
}
