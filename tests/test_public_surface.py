"""Pins what programs may rely on. A line may be added to public-surface.txt, but never changed or removed."""

import dataclasses
import inspect
import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import quizgen
from quizgen.api.export import EXPORTERS
from quizgen.cli import main
from quizgen.web import desk, marking, practice, sheets

PINNED = (Path(__file__).parent / "data" / "public-surface.txt").read_text(encoding="utf-8").splitlines()
INTERNAL_FIELDS = {
    "Graded.own",
    "PartResult.hand_mark",
    "PartResult.item",
    "PartResult.override",
    "PartResult.note_phrase",
    "Revision.amendment",
    "Student.columns",
}
# Under these, the names come from the question and not from quizgen.
OPEN_ENDED = {
    "solve.values",
    "solve.parts",
    "export.sheets.questions.values",
    "export.sheets.questions.parts.mistakes",
}


def pinned(kind):
    return sorted(line.removeprefix(f"{kind} ") for line in PINNED if line.startswith(f"{kind} "))


def python_surface():
    for name in quizgen.__all__:
        value = getattr(quizgen, name)
        if dataclasses.is_dataclass(value):
            own = [field.name for field in dataclasses.fields(value)]
            own += [
                x
                for x, member in vars(value).items()
                if inspect.isfunction(member) or type(member) is property
            ]
            yield from {f"{name}.{x}" for x in own if not x.startswith("_")} - INTERNAL_FIELDS
        elif inspect.isclass(value):
            yield name
        else:
            for position, each in enumerate(inspect.signature(value).parameters.values()):
                place = "" if each.kind is each.KEYWORD_ONLY else f" at {position}"
                yield f"{name}({each.replace(annotation=each.empty)}){place}"


def command_surface():
    context = click.Context(main)
    for name in main.list_commands(context):
        command = main.get_command(context, name)
        arguments = [
            each.make_metavar(context) for each in command.params if isinstance(each, click.Argument)
        ]
        yield " ".join([name, *arguments])
        for option in (each for each in command.params if isinstance(each, click.Option)):
            yield from (f"{name} {flag}" for flag in (*option.opts, *option.secondary_opts))
    yield from (f"export --format {name}" for name in EXPORTERS)


def route_surface():
    from flask import Flask

    app = Flask("routes", static_folder=None)
    for module in (practice, sheets, desk, marking):
        app.register_blueprint(module.pages)
    for rule in app.url_map.iter_rules():
        yield from (f"{method} {rule.rule}" for method in rule.methods - {"HEAD", "OPTIONS"})


def fields(value, path):
    if isinstance(value, list):
        for item in value:
            yield from fields(item, path)
    elif isinstance(value, dict):
        for name, item in value.items():
            inner = f"{path}.{'NAME' if path in OPEN_ENDED else name}"
            yield inner
            yield from fields(item, inner)


def json_surface(run, exam):
    rows = "student,Q1a,Q1b\n00123,0.9 or 0.8,0.5\nnobody,1,1\n"
    Path("typed.csv").write_text(rows, encoding="utf-8")
    calls = [
        ("list", "--topic", "f1"),
        ("solve", "f1-score"),
        ("check", "f1-score", "--draws", 20, "--jobs", 1),
        ("grade", exam, "typed.csv"),
        ("imports", exam),
        ("review", exam),
        ("regrade", exam, "Q1b", "--credit", "--apply"),
        ("history", exam),
        ("history", exam, "00123"),
    ]
    for name, *arguments in calls:
        printed = run(name, *arguments, "--json", status=int(name == "grade")).stdout
        yield from fields(json.loads(printed), name)
    yield from fields(json.loads(run("export", exam, "--format", "json").stdout), "export")


def test_the_python_api():
    assert sorted(python_surface()) == pinned("python")


def test_every_command_has_its_function():
    for command in main.list_commands(click.Context(main)):
        name = {"list": "list_questions"}.get(command, command)
        assert name in quizgen.__all__
        assert inspect.isfunction(getattr(quizgen, name))
        assert f"| `{name}(" in (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")


def test_no_folder_hides_a_public_name():
    assert not {module.name for module in pkgutil.iter_modules(quizgen.__path__)} & set(quizgen.__all__)


def test_the_commands_and_their_flags():
    assert sorted(command_surface()) == pinned("command")


def test_the_routes():
    assert sorted(set(route_surface())) == pinned("route")


def test_the_json_fields(run, worked_exam):
    assert sorted(set(json_surface(run, worked_exam))) == pinned("json")


@pytest.mark.parametrize("command", ["--help", "list", "grade"])
def test_quick_commands_leave_the_heavy_libraries_alone(worked_exam, data, command):
    arguments = [worked_exam, data / "class-files" / "clean.csv"] if command == "grade" else []
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "quizgen", command, *arguments],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"sympy", "numpy", "typst", "flask"}
