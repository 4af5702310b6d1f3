import csv
import html
import io
import re
import shlex

from made_up import xemo
from small_corpora import small_folder

RECIPE = """
seed = 3
features = "is09"
classifier = "simple-logistic"
[corpora."it's two"]
labels = { Glum = "sadness" }
valences = { neutral = "negative" }
"""


def part_of(report, name):
    return html.unescape(re.search(f'<pre id="{name}">(.*?)</pre>', report, re.DOTALL)[1])


def test_the_reports_command_and_recipe_repeat_the_run(speech, tmp_path):
    small_folder(tmp_path / "one", speech, 0)
    for folder in list(small_folder(tmp_path / "it's two", speech, 1).glob("*/sadness")):
        folder.rename(folder.with_name("Glum"))
    (tmp_path / "mine.toml").write_text(RECIPE)
    options = (
        "--method kmm --task valence3 --recipe mine.toml --csv out.csv --report out.html --latex out.tex"
    )
    first = xemo("compare", "one", "it's two", *options.split(), cwd=tmp_path)
    assert first.returncode == 0, first.stderr
    table = (tmp_path / "out.csv").read_text("utf-8")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [row["method"] for row in rows] == ["direct-sc", "kmm"] * 2
    assert rows[0]["classes"] == "negative positive"
    assert "has the highest mean UAR" in first.stdout
    assert r"\begin{tabular}" in (tmp_path / "out.tex").read_text("utf-8")

    report, elsewhere = (tmp_path / "out.html").read_text("utf-8"), tmp_path / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "recipe.toml").write_text(part_of(report, "recipe"), "utf-8")
    assert xemo(*shlex.split(part_of(report, "command"))[1:], "--csv", "-", cwd=elsewhere).stdout == table


def test_reproduce_runs_every_method_of_the_paper(speech, tmp_path):
    folders = [small_folder(tmp_path / name, speech, number, "WF") for number, name in enumerate("ab")]
    done = xemo("reproduce", "sagha2016", *folders)
    assert done.returncode == 0, done.stderr
    assert re.search(r"^Mean( +\d+\.\d){7}$", done.stdout, re.MULTILINE)
    assert "SHLA beats Direct SC" in done.stdout


def test_a_job_that_cannot_be_done_gets_one_plain_message(speech, tmp_path):
    twins = [small_folder(tmp_path / name, speech, 0) for name in "ab"]
    for arguments, words in (
        (["compare", *twins, "--method", "direct-c"], "Nothing could be scored"),
        (["compare", *twins, "--report", tmp_path / "no" / "out.html"], "does not exist"),
        (["reproduce", "song2016", *twins], "no paper called “song2016”"),
    ):
        done = xemo(*arguments)
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
        assert words in done.stderr
