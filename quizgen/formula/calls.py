"""Calls a function by name: a general one, a random one, or one of the solver's."""

import importlib
import inspect
from collections.abc import Callable, Collection
from difflib import get_close_matches

from quizgen import solver
from quizgen.formula.chance import RANDOM_FUNCTIONS, Stream
from quizgen.formula.functions import FUNCTIONS, ON_EACH_ENTRY
from quizgen.formula.values import UNDEFINED, Budget, FormulaError, Value

FUNCTION_NAMES = frozenset({*FUNCTIONS, *RANDOM_FUNCTIONS, *solver.FUNCTIONS})
_CONTAINERS = (tuple, dict, str)


def find_function(name: str) -> Callable[..., Value]:
    """Returns the function with this name. One of the solver's loads sympy."""
    if found := FUNCTIONS.get(name) or RANDOM_FUNCTIONS.get(name):
        return found
    function: Callable[..., Value] = getattr(
        importlib.import_module(f"quizgen.solver.{solver.FUNCTIONS[name]}"), name
    )
    return function


def no_such_function(name: str, known: Collection[str]) -> str:
    """Returns the message for an unknown function, with the nearest names."""
    typed = name[:100].lower()
    # `f1` is nothing like `f1_score` letter for letter, but is one of its words.
    related = (x for x in sorted(known) if typed in x.split("_") or x in typed.split("_"))
    nearest = list(dict.fromkeys([*get_close_matches(typed, sorted(known), cutoff=0.75), *related]))
    nearest = nearest[:3] or get_close_matches(typed, sorted(known), cutoff=0.5)
    offer = " or ".join(f"'{x}'" for x in nearest)
    cure = f"Did you mean {offer}?" if nearest else "The manual's page on functions lists them all."
    return f"there is no function '{name}'. {cure}"


def usage(name: str, function: Callable[..., Value]) -> str:
    """Returns the call as an author writes it, such as `round(x, places=0)`."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in ("budget", "stream", "self")
    ]
    written = name + str(inspect.Signature(parameters))
    return (
        written.replace("=None", "=...")
        .replace("=False", "=false")
        .replace("=True", "=true")
        .replace(" *,", "")
    )


def call(name: str, arguments: list[Value], budget: Budget, stream: Stream | None) -> Value:
    """Calls a function, charges the budget, and turns its failures into `FormulaError`."""
    for argument in arguments:
        if argument is UNDEFINED and name not in ("count", "index", "text"):
            return UNDEFINED
        if type(argument) in _CONTAINERS:
            budget.charge_for(argument)
    if name in ON_EACH_ENTRY and arguments and type(arguments[0]) is tuple:
        return tuple(call(name, [entry, *arguments[1:]], budget, stream) for entry in arguments[0])
    function = find_function(name)
    try:
        if name in FUNCTIONS:
            result = function(budget, *arguments)
        elif name in RANDOM_FUNCTIONS:
            result = function(stream, *arguments)
        else:
            result = _solve(function, arguments, budget)
    except (FormulaError, ValueError) as error:
        raise FormulaError(f"in {name}(): {error}") from None
    except (TypeError, AttributeError, IndexError, OverflowError):
        raise FormulaError(f"{name}() cannot take these values. Write {usage(name, function)}.") from None
    return budget.charge_for(result) if type(result) in _CONTAINERS else result


def _solve(function: Callable[..., Value], arguments: list[Value], budget: Budget) -> Value:
    from quizgen.formula import irrational

    budget.check_time()
    return irrational.from_sympy(function(*map(irrational.to_sympy, arguments)))
