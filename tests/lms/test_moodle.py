import re
from base64 import b64decode
from collections import Counter
from fractions import Fraction
from functools import cache
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import quizgen
from quizgen.kinds import has_written_part
from quizgen.lms.moodle import cloze
from tests.lms.moodle_rules import fields_by_letter, parse_fields, read_moodle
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
    done = quizgen.export(folder, "moodle")
    return read_moodle(done.paths[0]), variants_of(folder), [notice.message for notice in done.notices]


def parts(folder, *kinds):
    questions, variants, _ = exported(folder)
    found = [
        (variants[question.code], at, part, key, fields_by_letter(question)[label[-1]], question)
        for question in questions
        for at, (label, part, key) in enumerate(variants[question.code].parts())
        if part.kind in kinds and not has_written_part(variants[question.code].variant.question)
    ]
    assert found
    return found


def awkward_fields(folder):
    return fields_by_letter(exported(folder)[0][0])


def listed(notices, words):
    (notice,) = (x for x in notices if words in x)
    return set(notice.rpartition(": ")[2].removesuffix(".").split(", "))


def test_the_whole_bank_exports_with_a_category_for_each_question(whole_bank):
    questions, variants, _ = exported(whole_bank)
    by_number = sorted(x.category for x in questions)  # essays come last in the file
    assert [x.split()[-1] for x in by_number] == [x.id for x in quizgen.list_questions()]
    assert {x.code for x in questions} == variants.keys()


@pytest.mark.parametrize("exam", ["whole_bank", "awkward"])
def test_nothing_of_a_field_is_left_in_the_text_and_marks_keep_their_proportions(exam, request):
    questions, variants, _ = exported(request.getfixturevalue(exam))
    rates = set()
    for question in questions:
        assert re.findall(r"\{#(\d+)\}", question.text) == [str(n + 1) for n in range(len(question.fields))]
        assert not re.search(r"\{[\d.]*:|~%|~=|%0%", question.text)
        assert question.code in question.text[:60]
        if has_written_part(variants[question.code].variant.question):
            assert not question.fields
            continue
        for label, part, _ in variants[question.code].parts():
            rates.add(sum(field.weight for field in fields_by_letter(question)[label[-1]]) / part.marks)
    assert len(rates) == 1


def test_numbers_score_as_in_quizgen_at_the_key_its_edges_and_its_mistakes(whole_bank):
    for placed, at, part, key, (field,), question in parts(whole_bank, "number", "count"):
        (value,) = key.answer.numbers
        places = part.tolerance.places_for(value)
        assert field.credit(decimal(value, places)) == 1
        for typed in around(value, part, places + 3):
            assert field.credit(typed) == credit(placed, at, typed), (question.name, part.name, typed)
        for wrong in (answer.numbers[0] for answer in key.mistakes.values()):
            typed = decimal(wrong, part.tolerance.places_for(wrong))
            assert field.match(typed).credit == 0, (question.name, typed)


def test_options_score_as_in_quizgen_however_they_are_ticked(whole_bank, awkward):
    for folder in (whole_bank, awkward):
        for placed, at, part, key, (field,), _ in parts(folder, "choice", "multiple"):
            assert [x.answer[:3] for x in field.alternatives] == [f"({c})" for c in "ABCDEFGH"][
                : len(key.options)
            ]
            assert not any("<img" in x.answer + x.feedback for x in field.alternatives)
            for picks in selections(part, key):
                assert field.credit(picks) == pytest.approx(credit(placed, at, letters(picks)), abs=1e-6)


def test_terms_accept_their_synonyms_and_nothing_that_quizgen_would_not(whole_bank):
    for placed, at, part, key, (field,), _ in parts(whole_bank, "term"):
        known = [x for main, others in part.own.synonyms.items() for x in (main, *others)]
        for typed in (*known, *(x.answer for x in field.alternatives[:-1])):
            assert field.credit(f" {typed.upper()}") == credit(placed, at, typed), typed
        assert field.credit(key.answer.exact) == 1


def test_a_list_has_full_marks_for_its_key_and_never_for_a_mistake(whole_bank):
    for _, _, part, key, fields, _ in parts(whole_bank, "list"):
        for answer in (key.answer, *key.mistakes.values()):
            typed = [decimal(x, part.tolerance.places_for(x)) for x in asked_numbers(answer, part)]
            if len(fields) == 1:
                typed = [", ".join(map(str, sorted(answer.numbers)))]
            # A mistake can have more or fewer numbers than there are boxes.
            is_right = len(typed) == len(fields) and all(
                field.credit(x) == 1 for field, x in zip(fields, typed, strict=True)
            )
            assert is_right == (answer is key.answer), part.name


def test_a_formula_is_marked_by_its_value_at_the_stated_point(whole_bank):
    for _, at, _, key, (formula, value), question in parts(whole_bank, "formula"):
        html = question.text.split(f"<strong>({chr(97 + at)})")[1]
        assert formula.weight == 0
        assert value.credit(decimal(formula_value(key.answer, html), 3)) == 1
        assert not any(value.credit(decimal(formula_value(x, html), 3)) for x in key.mistakes.values())


def test_rule_one_by_hand(issue):
    folder = issue('id = "f1-score"\nset = { tp = 27, fn = 4, fp = 1, tn = 18 }', copies=1)
    (question,), _, _ = exported(folder)
    precision, _, f1 = question.fields  # 27/28 = 0.96429 and 54/59 = 0.91525
    tried = ["0.96", "0.961", "0.963", "0.9633", "0.964", "0.965", "0.9652", "0.9653", "0.97", "27/28"]
    assert [x for x in tried if precision.credit(x)] == ["0.96", "0.9633", "0.964", "0.965", "0.9652"]
    assert precision.alternatives[0].answer == "0.964:0"  # what Moodle shows as the right answer
    assert "recall" in precision.match("0.871").feedback
    assert f1.weight == 2 * precision.weight
    assert "0,5 in German" in question.text and "3 decimal places" in question.text
    assert r"\frac{27}{28}" in question.solution and "0.964" not in question.text


def test_awkward_numbers(awkward):
    fields, key = awkward_fields(awkward), parts(awkward, "number")[1][3].answer.numbers[0]
    (tiny,), (near,), (third,), (nothing,) = (fields[letter] for letter in "abce")
    assert [tiny.credit(x) for x in ("0", "0.0001", "0.001", "0.002", "0.0021")] == [0, 1, 1, 1, 0]
    shares = {"0.989": 0, "0.9901": 1, "1.0099": 1, "1.011": 0, "0.5": 0.5, "1.985": 0.25, "2": 0}
    assert {x: near.credit(decimal(key * Fraction(x), 6)) for x in shares} == shares
    assert near.match(decimal(key * 2, 6)).feedback == ""  # it fits two mistakes
    assert (
        near.match(decimal(key / 2, 6)).feedback == r"Not \(\frac{a}{14}\): see #2 &#126; a &lt; b &amp; “c”."
    )
    assert (third.credit("0.333"), third.credit("0.3")) == (1, 0)
    assert (nothing.credit("Undefined"), nothing.credit("0")) == (1, 0)
    for placed, at, part, key, (field,), _ in parts(awkward, "number"):
        for typed in (
            around(key.answer.numbers[0], part, 12) if part.name in ("near", "small", "fine") else ()
        ):
            if len(typed) < 14 or part.name == "small":
                assert field.credit(typed) == credit(placed, at, typed)


def test_awkward_texts(awkward):
    question, fields = exported(awkward)[0][0], awkward_fields(awkward)
    (search,), (claims,) = fields["f"], fields["h"]
    assert [search.credit(x) for x in ("a* search", "A~star", "C# {a}", "R&", "Any search")] == [
        1,
        1,
        1,
        1,
        0,
    ]
    assert [x.answer for x in claims.alternatives] == [
        r"(A) \(\frac{a}{b}\) and \(\{a\}\)",
        "(B) =a&lt;b; x&#126;y",
        "(C) %100% #1 ]]&gt; &amp;",
        "(D) {1:SHORTANSWER:=x} &amp;",
        "(E) Zoë’s 部分",
    ]
    assert question.category == "$course$/top/Maths ML & more/Q1 awkward"
    assert "(h)" not in question.text + question.solution  # Moodle would show a heart
    assert "<script" not in question.text and "secret" not in question.text


@pytest.mark.parametrize(
    ("html", "field"),
    [
        (r"\(\frac{a}{b}\)", r"\(\frac{a\}{b\}\)"),
        (r"\(\{a\}\)", r"\(\{a\\}\)"),
        ("a&lt;b", "a&amp;lt;b"),
        ("x~y", r"x&\#126;y"),
        ("ends in \\", r"ends in &\#92;"),
    ],
)
def test_escaping(html, field):
    assert cloze.escape(html) == field


@given(st.lists(st.text('\\{}#~=%*:/"a1 ;', min_size=1).filter(str.strip), min_size=2, max_size=2))
def test_any_option_and_feedback_survive_the_import(texts):
    options = [(x, cloze.Outcome(Fraction(at), x)) for at, x in enumerate(texts)]
    text, (field,) = parse_fields(f"Before {cloze.choice_field(1, options)} after")
    assert text == "Before {#1} after"
    for at, stored in enumerate(field.alternatives):
        shown = [x.replace("&#126;", "~").replace("&#92;", "\\") for x in (stored.answer, stored.feedback)]
        assert (stored.credit, shown) == (at, [texts[at]] * 2)


def test_each_text_carries_its_own_figures_and_no_others(whole_bank, awkward):
    for question in (*exported(whole_bank)[0], *exported(awkward)[0]):
        for html, files in ((question.text, question.files), (question.solution, question.solution_files)):
            assert {f"@@PLUGINFILE@@/{name}" for name in files} == set(re.findall(r'src="([^"]*)"', html))
            assert all(ElementTree.fromstring(b64decode(x)).tag.endswith("svg") for x in files.values())
    assert (len(question.files), len(question.solution_files)) == (3, 1)


def test_what_moodle_does_differently_is_listed_by_question(awkward, whole_bank):
    notices = exported(awkward)[2]
    assert listed(notices, "each number by itself") == {"awkward.roots", "every-kind.points"}
    assert listed(notices, "No decimal is exactly right") == {"awkward.third"}
    assert listed(notices, "listed wordings") == {"awkward.search", "every-kind.word"}
    notices = exported(whole_bank)[2]
    assert "f1-score.f1" in listed(notices, "follow-through")
    assert "f1-score.recall" not in listed(notices, "follow-through")
    assert "logistic-boundary.boundary" in listed(notices, "cannot mark a formula")
    assert [x for x in notices if "cannot tell" in x or "Left out" in x] == []


def test_a_mistake_that_pinned_values_make_right_is_listed(issue):
    folder = issue('id = "f1-score"\nset = { tp = 9, fn = 3, fp = 3, tn = 5 }')
    assert "f1-score.precision" in listed(exported(folder)[2], "cannot tell a named mistake")


def test_a_pool_is_shared_among_slots_of_equal_marks(issue):
    folder = issue('topic = "softmax"\ncount = 2', copies=12)
    questions, variants, notices = exported(folder)
    assert Counter(x.code for x in questions) == Counter(variants.keys())
    slots = {}
    for question in questions:
        slots.setdefault(question.category.split("/")[3], set()).add(variants[question.code].variant.question)
    spare = slots.pop("Spare", set())
    assert not spare or listed(notices, "'Spare'") == {x.id for x in spare}
    first, second = slots.values()
    (one,), (other,) = ({x.marks for x in slot} for slot in (first, second))
    assert len(first | second) > 2 and not first & second
    assert one + other == quizgen.grade(folder).absent[0].out_of


def test_the_command_writes_the_same_bytes_each_time(run, awkward, tmp_path):
    for name, form in (("a.xml", "moodle"), ("b.xml", "moodle"), ("a.zip", "canvas"), ("b.zip", "canvas")):
        assert "awkward.roots" in run("export", awkward, "--format", form, "-o", name).stderr
    assert all(
        (tmp_path / f"a.{x}").read_bytes() == (tmp_path / f"b.{x}").read_bytes() for x in ("xml", "zip")
    )
