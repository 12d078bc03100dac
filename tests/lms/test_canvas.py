import io
import re
from fractions import Fraction
from functools import cache
from urllib.parse import unquote

import pytest
from PIL import Image

import quizgen
from tests.lms.canvas_rules import read_canvas
from tests.lms.probes import (
    around,
    asked_numbers,
    credit,
    decimal,
    formula_value,
    letters,
    selections,
    variants_of,
)


@cache
def exported(folder):
    done = quizgen.export(folder, "canvas")
    return read_canvas(done.paths[0]), variants_of(folder), " ".join(x.message for x in done.notices)


def items(folder, *kinds):
    package, variants, _ = exported(folder)
    found = [
        (variants[item.code], at, part, key, item)
        for group in package.groups
        for item in group.items
        for at, (_, part, key) in enumerate(variants[item.code].parts())
        if item.title.split()[0].endswith(f".{part.name}") and (part.kind in kinds or not kinds)
    ]
    assert found
    return found


def factor(item):
    """What the question tells students to multiply their answer by."""
    stated = re.search(r"multiply it by ([\d,]+),", item.html)
    return int(stated[1].replace(",", "")) if stated else 1


def score(item, number, places):
    return item.credit(decimal(Fraction(decimal(number, places)) * factor(item), 12))


def test_the_whole_bank_exports_with_a_group_for_each_part(whole_bank):
    package, variants, notices = exported(whole_bank)
    parts = [(x.variant.question.id, part) for x in variants.values() for _, part, _ in x.parts()]
    assert len(variants) == len(quizgen.list_questions())
    assert [(x.title, x.picks, x.points) for x in package.groups] == [
        (f"{name}.{part.name}", 1, part.marks) for name, part in parts
    ]
    assert all(group.items and {x.points for x in group.items} == {group.points} for group in package.groups)
    idents = [item.ident for group in package.groups for item in group.items]
    assert len(set(idents)) == len(idents)
    assert Fraction(package.settings["points_possible"]) == sum(part.marks for _, part in parts)
    assert package.settings["hide_results"] == "always"
    assert "Left out" not in notices


def test_each_item_stands_alone_with_the_numbers_of_its_own_variant(issue):
    folder = issue("f1-score", copies=4)
    assert [len(group.items) for group in exported(folder)[0].groups] == [4, 4, 4]
    for _, at, _, _, item in items(folder):
        tp, fn, fp, _ = (exported(folder)[1][item.code].variant.values[x] for x in ("tp", "fn", "fp", "tn"))
        assert {str(tp), str(fn), str(fp)} <= set(re.findall(r"\d+", item.html))
        keys = [Fraction(tp, tp + fp), Fraction(tp, tp + fn), Fraction(2 * tp, 2 * tp + fp + fn)]
        assert item.credit(decimal(keys[at], 3)) == 1
        assert "What is the precision?" in item.html  # as the question, or as a step that leads up to it
        assert decimal(keys[0], 3) not in item.html


def test_numbers_score_as_in_quizgen_at_the_key_and_its_edges_and_never_at_a_mistake(whole_bank):
    for placed, at, part, key, item in items(whole_bank, "number", "count"):
        (value,) = key.answer.numbers
        finest = 3 + len(str(factor(item)))
        assert score(item, value, part.tolerance.places_for(value)) == score(item, value, 12) == 1
        for typed in around(value, part, finest):
            assert score(item, Fraction(typed), finest) == credit(placed, at, typed), (item.title, typed)
        for wrong in (answer.numbers[0] for answer in key.mistakes.values()):
            assert score(item, wrong, part.tolerance.places_for(wrong)) == score(item, wrong, 12) == 0
        assert all(bound.as_tuple().exponent >= -4 for bounds in item.ranges for bound in bounds)


def test_the_number_asked_of_a_list_tells_its_key_from_its_mistakes(whole_bank):
    notices = exported(whole_bank)[2]
    for _, _, part, key, item in items(whole_bank, "list"):
        if item.kind == "short_answer_question":
            typed = [", ".join(map(str, sorted(x.numbers))) for x in (key.answer, *key.mistakes.values())]
            assert [item.credit(x) for x in typed] == [1] + [0] * len(key.mistakes)
            continue
        asked = re.search(
            r"Give only (?:the number in position|coordinate) (\d+)(?: of point (\d+))?", item.html
        )
        at = int(asked[1]) - 1 + key.answer.width * (int(asked[2] or 1) - 1)
        right, *wrong = (asked_numbers(x, part) for x in (key.answer, *key.mistakes.values()))
        assert score(item, right[at], 3) == 1, item.title
        if any(score(item, x[at], 3) for x in wrong if at < len(x)):
            assert f".{part.name}" in notices.partition("cannot tell a named mistake")[2], item.title


def test_a_formula_is_asked_for_at_a_point_that_tells_it_from_its_mistakes(whole_bank):
    for _, _, _, key, item in items(whole_bank, "formula"):
        scores = [score(item, formula_value(x, item.html), 3) for x in (key.answer, *key.mistakes.values())]
        assert scores == [1] + [0] * len(key.mistakes)


def test_options_and_terms(whole_bank, awkward):
    for folder in (whole_bank, awkward):
        for placed, at, part, key, item in items(folder, "choice", "multiple"):
            assert (item.kind == "multiple_answers_question") == (part.kind == "multiple")
            scores = [(item.credit(x), credit(placed, at, letters(x))) for x in selections(part, key)]
            assert all((theirs == 1) == (ours == 1) for theirs, ours in scores)
            assert all(a == b for a, b in scores) or item.title.split()[0] in exported(folder)[2]
    for placed, at, part, _, item in items(whole_bank, "term"):
        for typed in (
            *item.right,
            *(x for main, others in part.own.synonyms.items() for x in (main, *others)),
        ):
            assert item.credit(typed) == credit(placed, at, typed)


def test_awkward_parts(awkward):
    package, _, notices = exported(awkward)
    found = {part.name: (key, item) for _, _, part, key, item in items(awkward)[::-1]}
    assert [found["tiny"][1].credit(x) for x in ("0", "0.0001", "0.002", "0.0021")] == [0, 1, 1, 0]
    key, near = found["near"]
    assert [score(near, key.answer.numbers[0] * Fraction(x), 4) for x in ("1.009", "0.5", "2")] == [1, 0, 0]
    key, small = found["small"]
    assert factor(small) >= 10**4
    assert [score(small, key.answer.numbers[0] * x, 12) for x in (1, Fraction(11, 10), 0)] == [1, 0, 0]
    assert found["nothing"][1].credit("undefined") == found["search"][1].credit("c# {a}") == 1
    assert "(B) =a&lt;b; x~y" in found["claims"][1].options.values()
    assert package.settings["title"] == "Maths / <ML> & more"
    assert (
        "<script" not in near.html and "secret" not in near.html and "secret" in near.feedback["general_fb"]
    )
    assert r"\(\displaystyle a^2 &lt; a^3\)" in near.html
    assert re.search("part of the marks in: awkward.near", notices) and "ten in: awkward.small" in notices


def test_an_unordered_list_is_asked_for_in_increasing_order(awkward):
    for _, _, part, key, item in items(awkward, "list"):
        if part.name == "roots":
            at = int(re.search(r"position (\d)", item.html)[1]) - 1
            assert "In increasing order" in item.html and score(item, sorted(key.answer.numbers)[at], 3) == 1


@pytest.mark.parametrize("exam", ["whole_bank", "awkward"])
def test_every_figure_is_a_png_in_the_manifest_and_all_maths_will_be_typeset(exam, request):
    folder = request.getfixturevalue(exam)
    files, used = exported(folder)[0].files, set()
    for *_, item in items(folder):
        assert all(len(text) <= 16_384 for text in (*item.feedback.values(), *item.options.values()))
        html = " ".join([item.html, *item.options.values(), *item.feedback.values()])
        assert r"\[" not in html
        for address, width in re.findall(r'<img src="([^"]*)"(?: width="(\d+)")?', html):
            used.add(path := unquote(address).removeprefix("$IMS-CC-FILEBASE$/"))
            picture = Image.open(io.BytesIO(files[path]))
            assert (picture.format, picture.width // 2) == ("PNG", int(width))
    assert used and used == {name for name in files if not name.endswith(".xml")}


def test_a_pool_gives_everyone_the_same_total_and_no_part_twice(issue):
    folder = issue('topic = "multiclass"\ncount = 2', copies=6)
    package, variants, notices = exported(folder)
    assert sum(group.points for group in package.groups) == quizgen.grade(folder).absent[0].out_of
    names = [name for group in package.groups for name in {x.title.split()[0] for x in group.items}]
    assert len(names) == len(set(names)) > len(package.groups)
    assert all(part.marks == item.points for _, _, part, _, item in items(folder))
    issued = {f"{x.variant.question.id}.{part.name}" for x in variants.values() for _, part, _ in x.parts()}
    assert all(name in notices.partition("no group of their pool")[2] for name in issued - set(names))
