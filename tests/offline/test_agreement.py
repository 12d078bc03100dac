"""The page, opened from a file in a real browser, against the marking that `grade` does."""

import json
import os
import shutil
import subprocess
import threading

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
