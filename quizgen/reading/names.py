"""The names that an answer may use: functions, constants, and the question's variables in any spelling."""

import re
import unicodedata
from functools import lru_cache

from quizgen.reading.doubts import Doubt
from quizgen.reading.tree import Symbol

_OWN_NAMES = "exp ln log lg sqrt cbrt abs sin cos tan tanh sinh cosh max min binomial"
FUNCTIONS = {name: name for name in _OWN_NAMES.split()} | {
    "√": "sqrt",
    "∛": "cbrt",
    "ld": "log2",
    "lb": "log2",
    "loge": "ln",
    "comb": "binomial",
    "ncr": "binomial",
}
_ACCENTS = {"\u0302": "_hat", "\u0304": "_bar", "\u0305": "_bar", "\u0303": "_tilde"}
_GREEK = {
    code: " " + unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
_SPELLED_OUT = _GREEK | {ord(accent): name for accent, name in _ACCENTS.items()}


def spell_out(text: str) -> str:
    """Write `η` as `eta` and `ŷ` as `y_hat`, the way variables are named."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(_SPELLED_OUT))


class Names:
    def __init__(self, variables: tuple[str, ...]) -> None:
        self.variables: dict[str, list[str]] = {}
        for variable in variables:
            self.variables.setdefault(_bare(variable).lower(), []).append(variable)
        # With variables p and i, `pi` is their product.
        self.constants = {"e"} if {"p", "i"} <= self.variables.keys() else {"e", "pi"}
        spellings = {name: re.escape(name) for name in (*FUNCTIONS, *self.constants)}
        spellings |= {name: "_?".join(map(re.escape, name)) for name in self.variables if name}
        self.pattern = "|".join(spellings[name] for name in sorted(spellings, key=len, reverse=True))

    def meaning(self, text: str) -> Symbol | str:
        """A variable, a constant, or the name of a function."""
        bare = _bare(text)
        lower = bare.lower()
        candidates = self.variables.get(lower, [])
        exact = [name for name in candidates if name == text] or [
            name for name in candidates if _bare(name) == bare
        ]
        if exact:
            return Symbol(exact[0])
        if text in self.constants or (lower in self.constants and not candidates):
            return Symbol(lower, constant=True)
        if len(candidates) > 1:
            raise Doubt(f"“{text}” could be {' or '.join(candidates)}.")
        return Symbol(candidates[0]) if candidates else FUNCTIONS[lower]


@lru_cache(maxsize=256)
def names_for(variables: tuple[str, ...]) -> Names:
    return Names(variables)


def _bare(name: str) -> str:
    return spell_out(name).replace("_", "").strip()
