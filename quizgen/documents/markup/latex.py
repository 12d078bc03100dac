"""Parses LaTeX maths into a MathML tree, mending or refusing whatever would be printed wrongly."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, fromstring

from math_core import LatexError, LatexToMathML

from quizgen.support.errors import QuizgenError

APPLY_FUNCTION = "\u2061"
NO_FENCE = "\u2063"  # what math-core writes for `\left.`
OPENING = "([{⟨⌊⌈⟦"
CLOSING = ")]}⟩⌋⌉⟧"
RELATIONS = frozenset("=≈≠<>≤≥≡∝≃⇒⟹⇔⟺")
SIGNS = frozenset("+−±∓")
MAX_LENGTH = 20_000
MAX_DEPTH = 80

_CONVERTER = LatexToMathML(
    fancy_error=False,
    allow_unreliable_rendering=True,
    macros={"substack": r"\begin{subarray}{c}#1\end{subarray}", "lt": "<", "gt": ">"},
)
_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|.", re.DOTALL)
_TEXT_COMMANDS = {r"\text", r"\textrm", r"\textbf", r"\textit", r"\texttt", r"\textsf", r"\emph", r"\fbox"}
# math-core accepts these, but prints something else. A sheet has no numbered equations to refer to.
_REFUSED = {r"\sideset", r"\label", r"\ref", r"\eqref"}
_PORTABLE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(\\.)|%", lambda match: match[1] or r"\%"),  # a percent sign here is never a comment
        (r"(\\\\)\[\s*-?[\d.]+\s*[a-z]{2}\s*\]", r"\1"),
        (r"\\mbox(?![a-zA-Z])", r"\\text"),
        (r"\\(?:nonumber|notag)(?![a-zA-Z])|\\(?:begin|end)\{equation\*?\}", ""),
        (r"\\tag\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
        (r"\\(begin|end)\{(?:align\*?|split)\}", r"\\\1{aligned}"),
        (r"\\(begin|end)\{(?:gather|multline)\*?\}", r"\\\1{gathered}"),
        (r"\\bm(?![a-zA-Z])", r"\\boldsymbol"),
        (r"\\arg(max|min)(?![a-zA-Z])", r"\\operatorname*{arg\\,\1}"),
        (r"\s+", " "),
    ]
]
_FOR_MATH_CORE = {
    r"\begin{gathered}": r"\begin{darray}{c}",
    r"\end{gathered}": r"\end{darray}",
    r"\begin{smallmatrix}": r"\begin{matrix}",
    r"\end{smallmatrix}": r"\end{matrix}",
}


def maths_error(cause: str, latex: str) -> QuizgenError:
    shown = latex if len(latex) <= 120 else f"{latex[:117]}..."
    return QuizgenError(f"The maths ${shown}$ cannot be printed: {cause}. Write it another way.")


def portable(latex: str) -> str:
    """Rewrites maths on one line, in the LaTeX that MathJax and math-core read alike."""
    for pattern, replacement in _PORTABLE:
        latex = pattern.sub(replacement, latex)  # type: ignore[call-overload]
    latex = re.sub(r"(\\.)|^ | $", lambda match: match[1] or "", latex)
    loose = set(_top_level_breaks(latex))
    if r"\\" not in loose:
        return latex
    environment = "aligned" if "&" in loose else "gathered"
    return rf"\begin{{{environment}}}{latex}\end{{{environment}}}"


def _top_level_breaks(latex: str) -> Iterator[str]:
    """Yields the row and column breaks that are in no environment, which math-core would drop."""
    if r"\\" not in latex:
        return
    groups: list[str] = []
    previous = ""
    for token in _TOKEN.findall(latex):
        if token == "{":
            groups.append("rows" if previous == r"\substack" else "group")
        elif token.startswith(r"\begin"):
            groups.append("rows")
        elif token == "}" or token.startswith(r"\end"):
            del groups[-1:]
        elif token in (r"\\", "&") and not groups:
            yield token
        elif token == r"\\" and groups[-1] == "group":
            raise maths_error(r"\\ inside braces needs \substack or an environment such as aligned", latex)
        previous = token


def _fix_for_math_core(latex: str) -> str:
    mended: list[str] = []
    tokens = iter(_TOKEN.findall(latex))
    for token in tokens:
        if token in _REFUSED:
            raise maths_error(f"{token} is not supported", latex)
        mended.append(
            _fix_text_command(token, tokens) if token in _TEXT_COMMANDS else _FOR_MATH_CORE.get(token, token)
        )
    return "".join(mended)


def _fix_text_command(command: str, tokens: Iterator[str]) -> str:
    """Keeps the space after an escaped sign, opens quotes the right way, and lifts out `$...$`."""
    mended, depth, in_maths = [command], 0, False
    for token in tokens:
        depth += (token == "{") - (token == "}")
        if token == "$":
            in_maths = not in_maths
            token = "}" if in_maths else f"{command}{{"
        elif token == '"' and mended[-1] in " {(":
            token = "“"
        elif not in_maths and re.fullmatch(r"\\[%&_{}#$]", token):
            token += "{}"
        mended.append(token)
        if depth == 0 and token != " ":
            break
    return "".join(mended)


@lru_cache(maxsize=512)
def parse_maths(latex: str, display: bool) -> Element:
    """Returns the `math` element. It is cached, so must not be changed."""
    if len(latex) > MAX_LENGTH:
        raise maths_error(f"it is longer than {MAX_LENGTH:,} characters", latex)
    try:
        mathml = _CONVERTER.convert_with_local_state(
            _fix_for_math_core(portable(latex)), displaystyle=display
        )
        root = fromstring(mathml.replace("&ApplyFunction;", APPLY_FUNCTION))
    except LatexError as error:
        cause = re.sub(r"^\d+: ", "", str(error)).rstrip(".")
        raise maths_error(cause[:1].lower() + cause[1:], latex) from None
    except (ParseError, UnicodeError):
        raise maths_error("it holds a control character", latex) from None
    _tidy(root, 0, latex)
    return root


def _tidy(element: Element, depth: int, latex: str) -> None:
    """Corrects math-core's hyphens and final table rows in place, and checks the depth."""
    if depth > MAX_DEPTH:
        raise maths_error("it is nested too deeply", latex)
    if element.tag == "mi" and element.text and len(element.text) > 1:
        element.text = element.text.replace("−", "-")  # a hyphen in a name, as in macro-F1
    if element.tag == "mtable" and len(element) > 1 and _is_empty_row(element[-1]):
        if "border-top" in "".join(cell.get("style", "") for cell in element[-1]):
            element.set("style", element.get("style", "") + "border-bottom: 0.05em solid currentcolor;")
        del element[-1]
    for child in element:
        _tidy(child, depth + 1, latex)


def _is_empty_row(row: Element) -> bool:
    """Returns whether this is the row that math-core invents after a final `\\\\`."""
    return len(row) <= 1 and not any(len(cell) for cell in row)


def text_of(element: Element) -> str:
    return "".join(element.itertext())


def is_fenced(row: Element) -> bool:
    """Returns whether the row is a `\\left ... \\right` pair, or a matrix in brackets."""
    return row.tag == "mrow" and len(row) >= 2 and _is_fence(row[0]) and _is_fence(row[-1])


def _is_fence(element: Element) -> bool:
    stretches = element.get("stretchy") != "false" and "minsize" not in element.attrib
    return element.tag == "mo" and stretches and text_of(element) in OPENING + CLOSING + "|‖" + NO_FENCE


def split_line(root: Element) -> list[list[Element]]:
    """Splits a formula where a line may break: before a relation or a sign, or after a wide gap."""
    pieces: list[list[Element]] = [[]]
    depth = 0
    for element in root:
        sign = text_of(element) if element.tag == "mo" else ""
        binary = sign in RELATIONS or (sign in SIGNS and element.get("lspace") != "0")
        if binary and depth == 0 and pieces[-1]:
            pieces.append([])
        pieces[-1].append(element)
        depth += sum((mo.text in tuple(OPENING)) - (mo.text in tuple(CLOSING)) for mo in element.iter("mo"))
        if depth == 0 and element.tag == "mspace" and element.get("width") in ("1em", "2em"):
            pieces.append([])
    return [piece for piece in pieces if piece]
