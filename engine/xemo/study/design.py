"""The question that a study asks."""

from pydantic import BaseModel, ConfigDict


class StudyDesign(BaseModel):
    """Which measure is compared by which columns. Columns and their values may be given in any case."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    by: tuple[str, ...] = ()
    """The factors: up to two columns whose values are compared, such as the group and the visit."""
    against: str = ""
    """A numeric column, such as a questionnaire's score, on which the measure's slope is estimated."""
    adjust: tuple[str, ...] = ()
    """The covariates: columns such as age or sex, which are held equal in every comparison."""
    primary: str = ""
    """The name of the contrast that is the primary question. If it is empty, XEmo suggests one."""
    measure: str = "valence_score"
    filters: dict[str, tuple[str, ...]] = {}
    """The values to keep of each filtered column. An empty value keeps the speech that has none."""
    baselines: dict[str, str] = {}
    """The level of each factor that the others are set against. By default it is the first."""

    @property
    def variables(self) -> tuple[str, ...]:
        """The columns that enter the statistical model."""
        return (*self.by, *filter(None, [self.against]), *self.adjust)

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column of the user's that the question names."""
        return (*self.variables, *self.filters)
