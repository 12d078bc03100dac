"""Rewrites simple LaTeX as plain text. A command that is not known keeps its name, and reads as a word."""

import re

from quizgen.reading.doubts import MAX_DEPTH, TOO_DEEP, Doubt

RECURS = "\u0305"  # the combining overline, which follows each digit of a recurring decimal

_SYMBOLS = {
    "": "left right big Big bigg Bigg bigl bigr Bigl Bigr displaystyle textstyle rm bf it ! ( ) [ ] $",
    " ": ", ; : quad qquad space",
    "*": "times cdot ast",
    " / ": "div",
    "≈": "approx sim simeq cong doteq",
    "→": "to rightarrow Rightarrow implies longrightarrow",
    "=": "leftarrow gets coloneqq equiv",
    "∴": "therefore",
    "≠": "ne neq",
    "≤": "le leq leqslant",
    "≥": "ge geq geqslant",
    "<": "lt",
    ">": "gt",
    "±": "pm mp",
    "∞": "infty",
    "°": "circ degree",
    "...": "dots ldots cdots",
    "|": "mid vert lvert rvert",
    "(": "{ langle lbrace lbrack",
    ")": "} rangle rbrace rbrack rfloor rceil",
    " floor(": "lfloor",
    " ceil(": "lceil",
    "%": "%",
    "_": "_",
    "&": "&",
    "\n": "\\",
    "T": "top intercal",
}
_PLAIN = {name: plain for plain, names in _SYMBOLS.items() for name in names.split()} | {" ": " "}
_STYLES = re.compile(
    r"text(?:rm|bf|it|tt|sf|normal)?|math[a-z]+|operatorname|boxed|mbox|bm|boldsymbol|vec|num"
)
_ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "dot": "dot", "tilde": "tilde"}
_PIECE = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_DIGITS = re.compile(r"[0-9]+")
_MIXED = re.compile(r"(?<![\w.,^}])([0-9]+) ?\\[dtc]?frac(?:\{([0-9]+)\}\{([0-9]+)\}|([0-9])([0-9]))")
_UNBRACED = re.compile(r"\\(?:sqrt ?|[dtc]?frac ?[0-9] ?)[0-9](?: ?[0-9]|\.[0-9])")
_WRAPPED = re.compile(r"(\$\$?)([^$]*)\1")


def from_latex(text: str) -> str:
    """Returns the text with its LaTeX rewritten in plain signs and brackets."""
    if "\\" not in text and "{" not in text and "$" not in text:
        return text
    text = _WRAPPED.sub(r"\2", text).replace("{,}", ",").replace("{.}", ".")
    if _UNBRACED.search(text):
        raise Doubt("Its LaTeX needs braces to show where each number ends.")
    text = _MIXED.sub(_mixed_number, text)
    plain = _Rewriter(text).until("", 0)
    return re.sub(" {2,}", " ", plain).replace("^°", "°").replace("^(°)", "°").strip()


def _mixed_number(match: re.Match[str]) -> str:
    above, below = match[2] or match[4], match[3] or match[5]
    if int(above) >= int(below):
        raise Doubt("It may be a mixed number or a product.")
    return f"({match[1]}+{above}/{below})"


class _Rewriter:
    """Consumes LaTeX a command or a character at a time."""

    def __init__(self, text: str) -> None:
        self.pieces: list[str] = _PIECE.findall(text)[::-1]
        self.in_matrix = False

    def until(self, closer: str, depth: int) -> str:
        parts: list[str] = []
        while self.pieces:
            piece = self.pieces.pop()
            if piece == closer:
                return "".join(parts)
            parts.append(self.rewrite(piece, depth))
        if closer:
            raise Doubt("Its brackets do not match.")
        return "".join(parts)

    def rewrite(self, piece: str, depth: int) -> str:
        if depth > MAX_DEPTH:
            raise Doubt(TOO_DEEP)
        if piece == "{":
            inside = self.until("}", depth + 1)
            above, over, below = inside.partition(" over ")
            return f"(({above})/({below}))" if over else f"({inside})"
        if piece == "_" and self.pieces[-1:] == ["{"]:
            return f"_{self.argument(depth)} "
        if piece == "&":
            return ", " if self.in_matrix else " "
        if piece[0] == "\\" and len(piece) > 1:
            return self.command(piece[1:], depth)
        return piece

    def argument(self, depth: int) -> str:
        while self.pieces[-1:] == [" "]:
            self.pieces.pop()
        if not self.pieces:
            raise Doubt("Its LaTeX is unfinished.")
        piece = self.pieces.pop()
        return (self.until("}", depth + 1) if piece == "{" else self.rewrite(piece, depth + 1)).strip()

    def command(self, name: str, depth: int) -> str:
        if name in _PLAIN:
            return _PLAIN[name]
        if name in ("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"):
            return f"(({self.argument(depth)})/({self.argument(depth)}))"
        if name in ("binom", "dbinom", "tbinom"):
            return f" binomial({self.argument(depth)}; {self.argument(depth)})"
        if name == "sqrt":
            return self.root(depth)
        if name in _ACCENTS:
            return _accented(self.argument(depth), _ACCENTS[name])
        if name in ("begin", "end"):
            self.in_matrix = re.search("matrix|array", self.argument(depth)) is not None
            return "" if not self.in_matrix else "[" if name == "begin" else "]"
        if _STYLES.fullmatch(name):
            return self.argument(depth)
        if not name.isalpha():
            return "\\" + name
        return f" {name}" if self.pieces[-1:] in (["_"], ["("], ["^"]) else f" {name} "

    def root(self, depth: int) -> str:
        if self.pieces[-1:] == ["("]:
            return " sqrt"
        if self.pieces[-1:] != ["["]:
            return f" sqrt({self.argument(depth)})"
        self.pieces.pop()
        degree = self.until("]", depth + 1)
        return f"(({self.argument(depth)})^(1/({degree})))"


def _accented(inside: str, accent: str) -> str:
    if _DIGITS.fullmatch(inside):
        return "".join(digit + RECURS for digit in inside)
    return f"{inside}_{accent}"
