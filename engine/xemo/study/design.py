"""The question that a study asks."""

from pydantic import BaseModel, ConfigDict


class StudyDesign(BaseModel):
    """Columns and their values may be given in any case."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    by: tuple[str, ...]
    """One or two columns: the factors."""
    measure: str = "valence_score"
    filters: dict[str, tuple[str, ...]] = {}
    """For a column, the values to keep. An empty one keeps the speech that has none."""
    baselines: dict[str, str] = {}
    """For a factor, the level that the others are set against. By default it is the first."""

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column of the user's that the answer depends on. A hand-over holds only these."""
        return (*self.by, *self.filters)
