import pytest

from quizgen import QuizgenError
from quizgen.bank.library import Library, load_question
from quizgen.generation.render import write_question, write_solution
from tests.questions import ONE_PART, make_question, place, question_text

PART = '[parts.x]\nask = "?"\n'
PNG = b"\x89PNG\r\n\x1a\n"


def refusal(*arguments):
    with pytest.raises(QuizgenError) as caught:
        placed = place(make_question(*arguments))
        write_question(placed), write_solution(placed)
    assert caught.value.problem.file == "test.md"
    return caught.value.problem


@pytest.mark.parametrize(
    ("front", "where", "words"),
    [
        (PART + 'anwser = "1"', "parts.x.anwser", "Did you mean 'answer'?"),
        (PART, "parts.x", "'answer' is missing"),
        ('[parts.x]\nanswer = "1"', "parts.x", "'ask' is missing"),
        (PART + 'answer = "1 +"', "parts.x.answer", "cannot be read"),
        (PART + 'answer = "total"', "parts.x.answer", "'total' is not defined"),
        (PART + 'answer = "sigmod(1)"', "parts.x.answer", "Did you mean 'sigmoid'?"),
        (PART + 'answer = "integer(1, 5)"', "parts.x.answer", "only [draw] may be random"),
        (PART + 'answer = "[1, 2]"', "parts.x.answer", "needs a number"),
        (PART + 'answer = "round(1, 2, 3)"', "parts.x.answer", "Write round(x, places=0)"),
        (PART + 'answer = "1"\nkind = "numbr"', "parts.x.kind", "Choose from: 'number'"),
        (PART + 'answer = "1"\nmarks = -1', "parts.x.marks", "from 0 to"),
        (PART + 'answer = "1"\nrange = [1, 0]', "parts.x.range", "lower end first"),
        (PART + 'answer = "1"\nrange = [nan, 1]', "parts.x.range", "two numbers"),
        (PART + 'answer = "1"\nsynonyms = {}', "parts.x.synonyms", 'kind = "term"'),
        (PART + 'answer = "1"\nmistakes.m = { answer = "2" }', "parts.x.mistakes.m", "'feedback' is missing"),
        (PART + 'answer = "y"\n[parts.y]\nask = "?"\nanswer = "1"', "parts.x", "later part 'y'"),
        ('[parts.x]\nask = "$\\frac12$"\nanswer = "1"', "parts.x.ask", "single quotes"),
        ('[parts.x]\nask = "$2 \\times 3$"\nanswer = "1"', "parts.x.ask", "single quotes"),
        ('[parts.x]\nask = "$\\sigma$"\nanswer = "1"', "line 5, column 11", "single quotes"),
        ('difficulty = "easy"\n' + ONE_PART, "difficulty", "write a whole number, not text in quotes"),
        ('[let]\nx = "1"\n' + ONE_PART, "parts.x", "already defined under [let]"),
        ('[let]\nlambda = "1"\n' + ONE_PART, "let.lambda", "reserved"),
        ('[let]\na = "b"\nb = "a"\n' + ONE_PART, "let.a", "defined by each other"),
        ('[draw]\nn = "integer(5, 1)"\n' + ONE_PART, "draw.n", "lowest first"),
        ("[stories.a]\nx = 1\n[stories.b]\ny = 1\n" + ONE_PART, "stories.a", "the same keys"),
        ('require = ["1 > 2"]\n' + ONE_PART, "require[1]", "the rule '1 > 2' fails"),
    ],
)
def test_broken_front_matter_is_named_by_key_and_cause(front, where, words):
    problem = refusal(front)
    assert (problem.place, words in problem.message) == (where, True), problem


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("<< totl >>", "'totl' is not defined"),
        ("<< tabel([], []) >>", "Did you mean 'table'?"),
        ("<< 1 + >>", "Check each << >>"),
        ("<< x >>", "is a key"),
        ("<< steps('x') >>", "would show a key"),
        ("### Solutions", "'## Solution'"),
        ("<< sqrt(2) >>", "Use fixed"),
        ("<< ''.__class__ >>", "has no key '__class__'"),
        ("<< [1].append(2) >>", "a method cannot be used"),
        ("<< self >>", "cannot be used"),
        ("<< cycler >>", "not defined"),
        ("<< 'a'|center(10**10) >>", "no function 'center'"),
        ("<% include '/etc/passwd' %>", "cannot be used"),
        ("<% macro f() %><< f() >><% endmacro %>", "cannot be used"),
        ("<< 'a' * 10**10 >>", "cannot join"),
        ("<< '%999999999s' % 1 >>", "cannot join"),
        ("<< 9**(9**9) >>", "digits"),
        ("<% for a in range(9999) %><% for b in range(9999) %><% endfor %><% endfor %>", "steps"),
        ("<% set a = 'aa' %>" + "<% set a = a ~ a %>" * 60, "characters"),
        ("<% set a = [1] %>" + "<% set a = [a, a] %>" * 60, "items"),
    ],
    ids=lambda text: text[:30],
)
def test_broken_or_hostile_text_is_named_by_line(line, words):
    problem = refusal(ONE_PART, f"First line.\n<% if true %>\n{line}\n<% endif %>")
    assert (problem.place, words in problem.message) == ("line 10", True), problem


def test_text_that_grows_without_bound_is_refused():
    assert (
        "grows past" in refusal(ONE_PART, "<% for a in range(9999) %>" + "x" * 1000 + "<% endfor %>").message
    )
    assert "too deeply" in refusal('[data]\nt = "<< t >>"\n' + ONE_PART, "<< t >>").message


def test_text_is_exact_and_leaves_latex_and_paragraphs_alone():
    body = (
        "$\\frac{{x}}{2}$ << 0.1 + 0.2 >> << 1/3 >> << story.line >><% if n > 1 %>!<% endif %>\n\n"
        "<% for i in [1, 2] %>\n- << loop.index >>/<< i * n >>\n<% endfor %>"
    )
    question = make_question('[stories.a]\nline = "n is << n >>"\n[draw]\nn = "2"\n' + ONE_PART, body)
    assert write_question(place(question)).body == "$\\frac{{x}}{2}$ 0.3 1/3 n is 2!\n\n- 1/2\n- 2/4"


def test_a_transposed_matrix_keeps_each_count_with_its_labels():
    question = make_question(ONE_PART, "<< confusion_table(1, 2, 3, 4, 'P', 'N', transposed=true) >>")
    assert write_question(place(question)).body.splitlines()[::2] == [
        "|  | Actually P | Actually N |",
        "| **Predicted P** | 1 | 3 |",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_loads(tmp_path, encoding):
    (tmp_path / "q.md").write_bytes(question_text(body="Zoë").replace("\n", "\r\n").encode(encoding))
    assert write_question(place(load_question(tmp_path / "q.md"))).body == "Zoë"


def test_an_own_picture_is_frozen_under_a_name_that_gives_nothing_away(tmp_path):
    (tmp_path / "right-answer.png").write_bytes(PNG)
    (tmp_path / "q.md").write_text(question_text(body="![A dot](right-answer.png)"), encoding="utf-8")
    text = write_question(place(load_question(tmp_path / "q.md")))
    ((name, picture),) = text.pictures.items()
    assert (text.body, picture.data) == (f"![A dot]({name})", PNG)
    assert "right" not in name


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("../secret.png", "outside"),
        ("/secret.png", "outside"),
        ("C:\\secret.png", "outside"),
        ("missing.png", "does not exist"),
        ("q.md", "not a PNG"),
        ("linking.svg", "link to another file"),
    ],
)
def test_a_picture_comes_only_from_the_questions_folder(tmp_path, path, words):
    bank = tmp_path / "bank"
    bank.mkdir()
    (tmp_path / "secret.png").write_bytes(PNG)
    (bank / "linking.svg").write_bytes(b'<svg><image href="../secret.png"/></svg>')
    (bank / "q.md").write_text(question_text(body=f"![A]({path})"), encoding="utf-8")
    with pytest.raises(QuizgenError, match=words):
        load_question(bank / "q.md")


def test_a_link_cannot_lead_out_of_the_bank(tmp_path):
    bank = tmp_path / "bank"
    bank.mkdir()
    (tmp_path / "secret.png").write_bytes(PNG)
    try:
        (bank / "near.png").symlink_to(tmp_path / "secret.png")
    except OSError:
        pytest.skip("this account cannot make links")
    (bank / "q.md").write_text(question_text(body="![A](near.png)"), encoding="utf-8")
    with pytest.raises(QuizgenError, match="outside"):
        load_question(bank / "q.md")


def test_an_own_bank_stands_beside_the_built_in_one_and_wins(tmp_path):
    for name in ("f1-score", "mine"):
        (tmp_path / f"{name}.md").write_text(question_text(), encoding="utf-8")
    (tmp_path / "notes.md").write_text("Not a question.", encoding="utf-8")
    library = Library([tmp_path])
    assert [each.id for each in library.summaries(["test"])] == ["f1-score", "mine"]
    assert library.question("roc-auc").topic == "roc"
