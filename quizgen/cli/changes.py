"""Prints what a regrade does, and a mark's history, for people or as JSON. The field names are public."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from fractions import Fraction
from typing import Any

from quizgen.cli.console import print_table, say
from quizgen.cli.marks import VERDICTS, identity_json, result_json, score_text, total_text, typed_text
from quizgen.model.exam import name_of
from quizgen.model.results import PartResult
from quizgen.reviewing.history import Event, History
from quizgen.reviewing.regrade import Change, Regraded
from quizgen.store.revisions import Revision
from quizgen.support.release import this_release


def print_changes(regraded: Regraded) -> None:
    say(f"{regraded.summary}.")
    if regraded.is_redundant:
        say("The exam is marked that way already, so there is nothing to change.")
        return
    if not regraded.changes:
        say("No mark given so far is affected.")
        return
    rows = [
        [
            name_of(change.student, change.sheet),
            total_text(change.before),
            total_text(change.after),
            "; ".join(
                f"{after.label} {typed_text(after.typed, 20)} {score_text(before)} -> {score_text(after)}"
                for before, after in change.parts
            ),
        ]
        for change in regraded.changes
    ]
    say()
    print_table(["Student", "Before", "After", "Parts"], rows, ["Before", "After"])
    gains = [_share_gained(change) for change in regraded.changes]
    up, down = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    say(f"\nAs percentages: {up:,} up, {down:,} down, {len(gains) - up - down:,} the same.")


def _share_gained(change: Change) -> Fraction:
    before, after = (
        (result.total or Fraction(0)) / (result.out_of or 1) for result in (change.before, change.after)
    )
    return after - before


def regraded_json(regraded: Regraded) -> dict[str, Any]:
    changes = [
        {
            **identity_json(change.student, change.sheet),
            "before": result_json(change.before, [before for before, _ in change.parts]),
            "after": result_json(change.after, [after for _, after in change.parts]),
        }
        for change in regraded.changes
    ]
    return {
        "summary": regraded.summary,
        "regrade": regraded.number,
        "changes": changes,
        "problems": list(map(asdict, regraded.problems)),
        "notices": list(map(asdict, regraded.notices)),
    }


def print_regrades(revisions: Sequence[Revision]) -> None:
    if not revisions:
        say("There has been no regrade.")
        return
    undone = {revision.undoes for revision in revisions}
    rows = [
        [
            str(revision.number),
            _local_time(revision.made),
            revision.summary + " (undone)" * (revision.number in undone),
            revision.reason,
        ]
        for revision in revisions
    ]
    print_table(["Regrade", "When", "What", "Reason"], rows, ["Regrade"])


def regrades_json(revisions: Sequence[Revision]) -> dict[str, Any]:
    return {
        "regrades": [
            {
                "regrade": revision.number,
                "at": revision.made,
                "summary": revision.summary,
                "reason": revision.reason,
                "undoes": revision.undoes,
            }
            for revision in revisions
        ]
    }


def print_history(history: History) -> None:
    say(f"{history.label + ' of ' if history.label else ''}{name_of(history.student, history.sheet)}")
    if not history.events:
        say("Nothing has come in, and nothing has been decided.")
    for event in history.events:
        say(f"\n{_local_time(event.at)}  {event.summary}")
        if event.reason:
            say(f"  Reason: {event.reason}")
        for part in _parts_to_show(history, event):
            say(f"  {part.label}  {typed_text(part.typed)}  {VERDICTS[part.verdict]}, {score_text(part)}")
        say(f"  Total: {total_text(event.after)}{' (provisional)' if event.after.pending else ''}")
        if not event.after.absent and len(event.releases) < len(event.after.parts):
            say("  Not all of these marks were recorded at the time. This release has worked them out.")
        elif (releases := set(event.releases.values())) - {this_release()}:
            say(f"  Marked by quizgen {' and '.join(sorted(releases))}.")


def history_json(history: History) -> dict[str, Any]:
    events = [
        {"at": event.at, "kind": event.kind, "summary": event.summary, "reason": event.reason}
        | {"releases": sorted(set(event.releases.values()))}
        | result_json(event.after, _parts_to_show(history, event))
        for event in history.events
    ]
    return identity_json(history.student, history.sheet) | {"events": events}


def _parts_to_show(history: History, event: Event) -> Sequence[PartResult]:
    if history.label:
        return [part for part in event.after.parts if part.label == history.label]
    return event.changed


def _local_time(time: str) -> str:
    return datetime.fromisoformat(time).astimezone().strftime("%Y-%m-%d %H:%M")
