"""Prints what a regrade does, and a mark's history, for people or as JSON. The field names are public."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from fractions import Fraction
from typing import Any

from quizgen.cli.console import print_table, say
from quizgen.cli.results import VERDICTS, number_json, part_json, score_text, total_text, typed_text
from quizgen.model.exam import name_of
from quizgen.model.results import PartResult, SheetResult
from quizgen.reviewing.history import Event, History
from quizgen.reviewing.regrade import Change, Regraded
from quizgen.store.revisions import Revision


def print_changes(done: Regraded) -> None:
    say(f"{done.summary}.")
    if done.is_redundant:
        say("The exam is marked that way already, so there is nothing to change.")
        return
    if not done.changes:
        say("No mark given so far is affected.")
        return
    rows = [
        [
            name_of(each.student, each.sheet),
            total_text(each.before),
            total_text(each.after),
            "; ".join(
                f"{b.label} {typed_text(b.typed, 20)} {score_text(a)} -> {score_text(b)}"
                for a, b in each.parts
            ),
        ]
        for each in done.changes
    ]
    say()
    print_table(["Student", "Before", "After", "Parts"], rows, ["Before", "After"])
    gains = [_gain(each) for each in done.changes]
    up, down = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    say(f"\nAs percentages: {up:,} up, {down:,} down, {len(gains) - up - down:,} the same.")


def _gain(change: Change) -> Fraction:
    before, after = ((x.total or Fraction(0)) / (x.out_of or 1) for x in (change.before, change.after))
    return after - before


def regraded_json(done: Regraded) -> dict[str, Any]:
    changes = [
        {
            "student": each.student and each.student.id,
            "sheet": each.sheet,
            "before": _state_json(each.before, [before for before, _ in each.parts]),
            "after": _state_json(each.after, [after for _, after in each.parts]),
        }
        for each in done.changes
    ]
    return {
        "summary": done.summary,
        "regrade": done.number,
        "changes": changes,
        "problems": list(map(asdict, done.problems)),
        "notices": list(map(asdict, done.notices)),
    }


def _state_json(result: SheetResult, parts: Sequence[PartResult]) -> dict[str, Any]:
    return {
        "total": number_json(result.total),
        "out_of": number_json(result.out_of),
        "pending": result.pending,
        "parts": [part_json(part) for part in parts],
    }


def print_regrades(revisions: Sequence[Revision]) -> None:
    if not revisions:
        say("There has been no regrade.")
        return
    undone = {each.undoes for each in revisions}
    rows = [
        [str(x.number), _local(x.made), x.summary + " (undone)" * (x.number in undone), x.reason]
        for x in revisions
    ]
    print_table(["Regrade", "When", "What", "Reason"], rows, ["Regrade"])


def regrades_json(revisions: Sequence[Revision]) -> dict[str, Any]:
    return {
        "regrades": [
            {"regrade": x.number, "at": x.made, "summary": x.summary, "reason": x.reason, "undoes": x.undoes}
            for x in revisions
        ]
    }


def print_history(history: History) -> None:
    say(f"{history.label + ' of ' if history.label else ''}{name_of(history.student, history.sheet)}")
    if not history.events:
        say("Nothing has come in, and nothing has been decided.")
    for event in history.events:
        say(f"\n{_local(event.at)}  {event.summary}")
        if event.reason:
            say(f"  Reason: {event.reason}")
        for part in _shown(history, event):
            say(f"  {part.label}  {typed_text(part.typed)}  {VERDICTS[part.verdict]}, {score_text(part)}")
        say(f"  Total: {total_text(event.after)}{' (provisional)' if event.after.pending else ''}")


def history_json(history: History) -> dict[str, Any]:
    events = [
        {"at": x.at, "kind": x.kind, "summary": x.summary, "reason": x.reason}
        | _state_json(x.after, _shown(history, x))
        for x in history.events
    ]
    return {"student": history.student and history.student.id, "sheet": history.sheet, "events": events}


def _shown(history: History, event: Event) -> Sequence[PartResult]:
    return [x for x in event.after.parts if x.label == history.label] if history.label else event.changed


def _local(time: str) -> str:
    return datetime.fromisoformat(time).astimezone().strftime("%Y-%m-%d %H:%M")
