"""Which of a question's values depend on which."""

from collections.abc import Collection, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from quizgen.formula.parse import Formula
from quizgen.formula.values import FormulaError


class Graph:
    def __init__(self, formulas: Mapping[str, Formula]) -> None:
        self.formulas = formulas
        # Sorted, because the order of a set of names differs from one process to the next.
        uses = {name: sorted(formula.names & formulas.keys()) for name, formula in formulas.items()}
        try:
            self.order = tuple(TopologicalSorter(uses).static_order())
        except CycleError as cycle:
            names = cycle.args[1]
            error = FormulaError(f"these are defined by each other: {' -> '.join(names)}. Break the circle.")
            error.place = formulas[names[0]].place
            raise error from None

    def reach(self, formulas: Iterable[Formula], stop_at: Collection[str] = ()) -> frozenset[str]:
        """Every name that the formulas use, at any remove, without looking behind those in `stop_at`."""
        reached: set[str] = set()
        waiting = [name for formula in formulas for name in formula.names]
        while waiting:
            name = waiting.pop()
            if name not in reached:
                reached.add(name)
                if name in self.formulas and name not in stop_at:
                    waiting.extend(self.formulas[name].names)
        return frozenset(reached)
