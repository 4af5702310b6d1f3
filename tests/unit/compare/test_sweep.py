from statistics import fmean

import pytest

from small_corpora import comparing, small_corpora
from xemo.adapt.table import METHODS
from xemo.compare.cell_model import model_of_cell
from xemo.compare.comparison import MEAN
from xemo.compare.plan import Split, plan_comparison
from xemo.compare.run import compare
from xemo.compare.settings import settings_of
from xemo.compare.sweep import plan_sweep, run_sweep, sweep_table
from xemo.errors import Cancelled, XemoError
from xemo.evaluate.scoring import evaluate
from xemo.model.file import load_model, save_model
from xemo.progress import Progress
from xemo.recipe import Recipe

FORTH = Split((0,), 1)


def setting(method, name):
    return next(each for each in settings_of(method) if each.name == name)


@pytest.fixture(scope="module")
def two(tmp_path_factory, speech):
    return small_corpora(tmp_path_factory.mktemp("corpora"), speech, ("one", "two"))


@pytest.fixture(scope="module")
def table(two):
    return compare(two, comparing("kcca-linear"))


def test_each_point_is_the_comparison_at_that_value(two, table):
    fractions = []
    planned = plan_sweep(table, (MEAN, "kcca-linear"), setting("kcca-linear", "sizes"), [12, 1, 12])
    *_, sweep = run_sweep(planned, Progress(lambda fraction, _: fractions.append(fraction)))
    assert [point.value for point in sweep.points] == [1, 12]
    for point in sweep.points:
        alone = compare(two, comparing("kcca-linear").changed(kcca={"sizes": [point.value]}))
        uars = [alone.entries[split, "kcca-linear"].uar.value for split in alone.crossings]
        assert point.entry.uar == alone.overall("kcca-linear").uar
        assert (point.entry.uar.value, point.worst_uar, point.entry.chance) == (fmean(uars), min(uars), 50)
    assert sweep.points[0].entry.uar != sweep.points[1].entry.uar
    assert fractions == pytest.approx(sorted(fractions))
    assert fractions[-1] == 1


def test_a_sweep_stops_on_cancel(table):
    progress = Progress()
    planned = plan_sweep(table, (FORTH, "kcca-linear"), setting("kcca-linear", "kappa"), [10, 100])
    running = run_sweep(planned, progress)
    assert next(running).points[0].entry.uar == table.entries[FORTH, "kcca-linear"].uar
    progress.cancel.set()
    with pytest.raises(Cancelled):
        next(running)


def test_a_value_that_fails_keeps_its_reason(two):
    place, sparsity = (FORTH, "sparse-coding"), setting("sparse-coding", "sparsity")
    *_, sweep = run_sweep(plan_sweep(compare(two, comparing("sparse-coding")), place, sparsity, [0.1, 100]))
    assert [point.entry is None for point in sweep.points] == [False, True]
    assert "every sparse code is zero" in sweep.points[1].reason
    assert [row[-1] for row in sweep_table(sweep)] == ["status", "ok", sweep.points[1].reason]


@pytest.mark.parametrize(
    ("values", "problem"),
    [([5, 5], "2 to 12"), (range(1, 14), "2 to 12"), ([0, 5], "cannot be"), ([2.5, 5], "cannot be")],
)
def test_bad_values_are_refused_before_any_training(table, values, problem):
    with pytest.raises(XemoError, match=problem):
        plan_sweep(table, (FORTH, "kcca-linear"), setting("kcca-linear", "sizes"), values)


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("kappa", "0.1, 1, 1e3,", [0.1, 1, 1000]),
        ("kappa", "0.1,0.3", [0.1, 0.3]),
        ("kappa", "0,1; 0,5, 2", [0.1, 0.5, 2]),
        ("sizes", "10,20 30", [10, 20, 30]),
    ],
)
def test_values_are_read_as_people_type_them(name, text, values):
    assert setting("kcca-rbf", name).read_values(text) == values


@pytest.mark.parametrize("name", METHODS)
def test_every_numeric_setting_can_be_swept_over_its_usual_values(name):
    section, recipe = METHODS[name].settings, Recipe(method=name)
    numeric = [key for key, value in getattr(recipe, section, ()) if not isinstance(value, bool)]
    assert [each.name for each in settings_of(name)] == numeric
    for each in settings_of(name):
        recipes = {each.applied_to(recipe, value).model_dump_json() for value in each.usual_values}
        assert len(recipes) == len(each.usual_values)


def test_the_search_for_alpha_cannot_overrule_a_swept_value():
    searching = Recipe(sparse_transfer={"search": True})
    swept = setting("sparse-transfer", "alpha").applied_to(searching, 7).sparse_transfer
    assert (swept.alpha, swept.search) == (7, False)


@pytest.mark.parametrize("name", ["kcca-linear", "auto"])
def test_a_cells_model_has_its_score_and_a_warning_that_stays_in_the_file(two, tmp_path, name):
    recipe = comparing(name)
    save_model(model_of_cell(plan_comparison(two, recipe), FORTH, name), tmp_path / "model.xemo")
    model = load_model(tmp_path / "model.xemo")
    assert model.card.picked_by_score_on == "two"
    assert "picked_by_score_on" not in model.card.settings
    score = evaluate(model, two[1])
    assert score.uar == compare(two, recipe).entries[FORTH, name].uar
    assert any(note.startswith("A score on “two” is optimistic") for note in score.notes)
