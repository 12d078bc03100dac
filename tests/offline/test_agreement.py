"""The page, opened from a file in a real browser, against the marking that `grade` does."""

import json
import os
import shutil
import subprocess
import threading
from itertools import zip_longest

import pytest

import quizgen
from quizgen.bank.library import Library
from tests.offline.trials import SEED, STUDENT, disagreements, first_variant, jobs_of, trials_of

FIREFOX_PREFERENCES = {
    "browser.dom.window.dump.enabled": True,  # the page reports on standard output
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}


def trials_on(ids):
    library = Library()
    return [(variant, trials_of(variant)) for variant in (first_variant(library.question(x)) for x in ids)]


def test_every_question_agrees_with_grade(visit, tmp_path):
    site = quizgen.site(out=tmp_path, variants=1, seed=SEED)
    assert set(site.questions) == {x.id for x in quizgen.list_questions()}
    trials = trials_on(site.questions)
    shown = visit(site.index).evaluate(f"(jobs) => {{ {STUDENT}; return answerAll(jobs); }}", jobs_of(trials))
    assert "\n".join(map(str, disagreements(trials, shown))) == ""


def test_rules_that_the_bank_seldom_uses(visit, tmp_path, data):
    (bank := tmp_path / "bank").mkdir()
    shutil.copy(data / "site-rules.md", bank)
    site = quizgen.site(out=tmp_path / "site", banks=[bank], topics=["rules"], variants=1, seed=SEED)
    variant = first_variant(Library([bank]).question("site-rules"))
    a = variant.values["a"]
    spellings = {
        "figures": [(f"{a}000/7 km", True)],
        "within": [(str(a / 8 + 0.03), True)],
        "percentage": [(f"{100 * a / 17:.3f}%", True), (f"{a / 17:.5f}", False)],
        "nothing": [("Not defined.", True), ("0/0", False)],
        "count": [(f"{a * 104:,}", False), (f"{a * 0.104:.3f}", False), (f"{a}*104", True)],
        "in_order": [(f"[{a}/3; -2; 0,5]", True), (f"{a}/3 -2 {a}/7", True), (f"-2, {a}/7", False)],
        "any_order": [(f"(2, {a}/7) (1, {a}/3)", True), (f"[[2, {a}/7], [9, 9], [1, {a}/3]]", True)],
        "size": [(f"L = {a}η + sqrt(w₁²)", True), (f"w1 + {a} eta", False), ("2w_1", True), ("x", False)],
    }
    columns = [spellings.get(part.name, []) for part in variant.question.parts]
    trials = [(variant, [*trials_of(variant), *zip_longest(*columns, fillvalue=("", True))])]
    shown = visit(site.index).evaluate(f"(jobs) => {{ {STUDENT}; return answerAll(jobs); }}", jobs_of(trials))
    assert "\n".join(map(str, disagreements(trials, shown))) == ""


def test_firefox(tmp_path):
    if not (firefox := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("QUIZGEN_REQUIRE_BROWSER") else pytest.skip)(
            "needs Firefox: install it"
        )
    site = quizgen.site(out=tmp_path / "site", topics=["confusion-matrix", "roc"], variants=1, seed=SEED)
    trials = trials_on(
        ["confusion-fill-matrix", "metric-formula", "roc-draw", "roc-auc", "confusion-metrics"]
    )
    report = "(shown) => dump(`\\nSHOWN ${JSON.stringify(shown)}\\n`)"
    run = f"answerAll({json.dumps(jobs_of(trials))}).catch(String).then({report})"
    script = f'<script>{STUDENT}; addEventListener("load", () => {run});</script>'
    site.index.write_text(site.index.read_text(encoding="utf-8") + script, encoding="utf-8")
    (profile := tmp_path / "profile").mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines), encoding="utf-8")
    command = [firefox, "--headless", "--offline", "--no-remote", "--profile", profile, site.index.as_uri()]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8"
    ) as process:
        deadline = threading.Timer(240, process.kill)
        deadline.start()
        line = next((x for x in process.stdout if x.startswith("SHOWN ")), "")
        deadline.cancel()
        process.terminate()
    assert line.startswith("SHOWN [")
    assert list(disagreements(trials, json.loads(line.removeprefix("SHOWN ")))) == []
