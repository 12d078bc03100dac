"""Picks each student's questions from a pool, so that everyone has the same total marks."""

from collections import Counter
from collections.abc import Collection
from fractions import Fraction

from quizgen.formula.chance import Stream
from quizgen.model.exam import Entry
from quizgen.model.question import Question

_TRIES_TO_AVOID_REPEATS = 30


class Pool:
    """Picks `count` questions whose marks add up to one total: the total that has the most selections."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        # ways[i][n, total]: the selections of n questions, from the i-th on, that are worth that total.
        self._ways: list[Counter[tuple[int, Fraction]]] = [Counter({(0, Fraction(0)): 1})]
        for question in reversed(entry.questions):
            later = self._ways[0]
            with_it = {
                (n + 1, total + question.marks): ways for (n, total), ways in later.items() if n < entry.count
            }
            self._ways.insert(0, later + Counter(with_it))
        _, self.total = max((ways, total) for (n, total), ways in self._ways[0].items() if n == entry.count)

    def left_out(self) -> list[Question]:
        """Returns the questions that no selection of the right total holds."""
        count, questions = self.entry.count, self.entry.questions
        left_out = []
        for marks in dict.fromkeys(question.marks for question in questions):
            others = list(questions)
            others.remove(next(question for question in questions if question.marks == marks))
            totals = {(0, Fraction(0))}
            for other in others:
                totals |= {(n + 1, total + other.marks) for n, total in totals if n < count}
            if (count - 1, self.total - marks) not in totals:
                left_out += [question for question in questions if question.marks == marks]
        return left_out

    def pick(self, stream: Stream, already: Collection[str]) -> tuple[Question, ...]:
        best = self._pick(stream)
        for _ in range(_TRIES_TO_AVOID_REPEATS):
            if not any(question.id in already for question in best):
                break
            best = min(best, self._pick(stream), key=lambda picks: sum(x.id in already for x in picks))
        return best

    def _pick(self, stream: Stream) -> tuple[Question, ...]:
        picked = []
        count, total = self.entry.count, self.total
        for position, question in enumerate(self.entry.questions):
            with_it = self._ways[position + 1][count - 1, total - question.marks]
            if stream.below(2**62) * self._ways[position][count, total] < with_it * 2**62:
                picked.append(question)
                count, total = count - 1, total - question.marks
        return tuple(picked)
