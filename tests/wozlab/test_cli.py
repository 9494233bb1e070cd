import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import wozlab
from tests.support.studies import write_dstc
from woz_core.language.templates import TEMPLATES
from woz_core.study.schema import StudyFile
from woz_core.study.wording import PAGES
from wozlab.cli import app, main

DOCS = Path(__file__).parents[2] / "docs"
COMMANDS = typer.main.get_command(app).commands


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a command line, and returns its exit status or message, and its output."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wozlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capsys.readouterr().out

    return run


def test_the_loop_by_command_line_gives_the_fixed_json_keys(run, tmp_path):
    def keys(*arguments):
        status, output = run(*arguments, "--json")
        assert status == 0
        return json.loads(output)

    study, out = tmp_path / "study", tmp_path / "out.jsonl"
    assert keys("import", study, write_dstc(tmp_path / "dstc"), "--format", "dstc")["turns"] == 10
    assert keys("check", study)["slots"]["area"] == ["north"]
    assert keys("export", study, "--format", "jsonl", "--out", out)["dialogues"] == 2
    assert keys("fit", study)["dialogues"] == 1
    learned = keys("learn", study, "--dialogues", 500, "--lambda", 0.5, "--error-rate", 0.2)
    assert learned["dialogues"] == 500 < learned["turns"]
    assert learned["simulator"]["error_rate"] == 0.2
    policies = keys("evaluate", study, "sarsa", "--dialogues", 200, "--user", "agenda")["policies"]
    assert list(policies) == ["sarsa", "handcrafted", "random"]
    for score in policies.values():
        assert score["reward_ci"][0] < score["reward"] < score["reward_ci"][1]
        assert score["reward"] == pytest.approx(20 * score["success"] - score["turns"])
    options = ("--algorithms", "dp", "--seeds", 1, "--dialogues", 50, "--test-dialogues", 50)
    assert keys("compare", study, "--jobs", 1, *options)["results"][0]["policy"] == "dp"
    assert "lead over tuned" in run("compare", study, *options)[1]
    assert 0 <= keys("track", study, "--split", "dev", "--tracker", "bayes")["joint_accuracy"] <= 1
    assert len(keys("simulate", study, "--dialogues", 2, "--out", out)["dialogues"]) == 2
    assert out.read_text().count("Simulated dialogue") == 2
    assessed = keys("assess", study, "--split", "dev")
    assert {"log_loss", "bigram_log_loss"} <= assessed["user"].keys()
    assert {"real_rate", "simulated_rate"} <= assessed["errors"].keys()
    assert (assessed["reward"]["r2"], assessed["realism"]["agenda_auc"]) == (None, None)


@pytest.mark.parametrize(
    "arguments",
    [
        ["fit"],
        ["assess"],
        ["evaluate", "sarsa"],
        ["simulate"],
        ["stats"],
        ["explain"],
        ["learn", "--dialogues", 50],
    ],
)
def test_whatever_rests_on_simulated_data_says_so(run, demo, arguments):
    status, output = run(arguments[0], demo, *arguments[1:])
    assert status == 0
    assert "simulated dialogue" in output.lower()


def test_the_demo_runs_again_in_its_own_folder_but_in_no_other_study(run, demo, folder):
    status, output = run("demo", demo, "--no-serve")
    assert (status, len(wozlab.dialogues(demo))) == (0, 120)
    assert "sarsa@2" in output
    assert "already holds a study" in run("demo", folder, "--no-serve")[0]
    assert wozlab.dialogues(folder) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "nowhere"], "wozlab init nowhere"),
        (["init", "x", "--template", "restaurant"], "Did you mean 'restaurants'"),
        (["fit", "study"], "no training dialogues"),
        (["assess", "study"], "Run `wozlab fit study`"),
        (["simulate", "study", "--out", "study/study.yaml"], "the study's own files"),
        (["evaluate", "study", "handcraft"], "Did you mean 'handcrafted'"),
        (["import", "x", "study"], "not a DSTC corpus"),
        (["export", "study", "--out", "study/venues.csv/below"], "venues.csv"),
        (["serve", "study", "--port", "70000"], "port cannot be 70000"),
    ],
)
def test_bad_input_ends_with_one_message(run, folder, monkeypatch, arguments, message):
    monkeypatch.chdir(folder.parent)
    status, output = run(*arguments)
    assert re.fullmatch(f"Error: .*{message}.*", status)
    assert output == ""


def test_help_imports_nothing_heavy():
    code = "import sys, wozlab.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "numba", "sklearn", "flask", "sqlalchemy"} & set(loaded.stdout.split())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_is_in_the_manual(run, name):
    assert f"Example: wozlab {name}" in run(name, "--help")[1]
    manual = (DOCS / "commands.md").read_text("utf-8")
    assert f"wozlab {name}" in manual
    for parameter in COMMANDS[name].params:
        names = [*parameter.opts, *parameter.secondary_opts]
        assert not names[0].startswith("--") or any(option in manual for option in names)


def test_every_study_key_template_and_python_name_is_in_the_manual():
    schema = StudyFile.model_json_schema()
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part["properties"]}
    manual = "".join((DOCS / page).read_text("utf-8") for page in ("study-file.md", "protocol.md"))
    assert [key for key in [*keys, *TEMPLATES, *PAGES] if f"{key}`" not in manual] == []
    manual = (DOCS / "python.md").read_text("utf-8")
    assert [name for name in wozlab.__all__ if getattr(wozlab, name).__name__ not in manual] == []


def test_a_chat_goes_from_typed_text_to_a_goodbye(run, demo, monkeypatch):
    typed = "somewhere cheap in the north, any food\n\nphone number?\nthanks, bye\nnot read\n"
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    result = json.loads(run("chat", demo, "--json")[1])
    assert (result["policy"], result["done"], len(result["turns"])) == ("sarsa@1", True, 4)
    assert "01632" in result["turns"][2]["system"]
    monkeypatch.setattr(sys, "stdin", io.StringIO("x" * 3000 + "\ncheap"))
    assert "[inform(pricerange=cheap)" in run("chat", demo, "handcrafted", "--acts")[1]
