"""Brings the characters of every keyboard down to one plain spelling."""

import re
import unicodedata

from quizgen.reading.doubts import Doubt
from quizgen.reading.latex import from_latex

LONGEST_ANSWER = 500

_SPELLINGS = {
    "-": "−‐‑‒–—―⁃˗﹘﹣➖",
    "+": "➕˖",
    "*": "×✕✖⨯∗⋆⁎\u2062",
    "·": "⋅∙•・･‧",
    "/": "⁄∕⧸╱",
    " / ": "÷➗",
    ":": "∶꞉",
    ".": "٫。｡।۔",
    ",": "،、､‚",
    ";": "؛",
    "?": "؟",
    "%": "٪",
    "‰": "؉",
    "'": "‘’ʼ′´٬",
    '"': "“”„«»″「」",
    "^": "ˆ‸∧",
    "e": "ᴇ⏨",
    "°": "º˚",
    "(": "【〔⟨〈",
    ")": "】〕⟩〉",
    "|": "∣│",
    "≈": "≃≅≒≓≐∼〜˜",
    "=": "≡≔←⟵🟰",
    "→": "⇒⟹⟶➔➜➡⇨",
    "\n": "\r\v\f\x85\u2028\u2029",
    " ": "\t\u2064\u2800",
    "": "\ufe0e\ufe0f\u034f\u20e3\u3164\u115f\u1160\uffa0",
}
_PLAIN = {ord(character): plain for plain, characters in _SPELLINGS.items() for character in characters}

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SUPERSCRIPT = re.compile(f"[{_RAISED}⁺⁻⁽⁾ⁿⁱˣʸᶻᵀᵗᵏ](?:[{_RAISED}⁺⁻⁽⁾ⁿⁱˣʸᶻᵀᵗᵏᐟ]|[.·˙⋅](?=[{_RAISED}]))*")
_SUBSCRIPT = re.compile("([₀-₉ₐ-ₜᵢⱼ]+)([0-9]?)")
_FRACTION = re.compile(rf"(?:(?<![\d.,])(\d+) ?)?([¼-¾⅐-⅞↉]|[{_RAISED}]+/[₀-₉]+)")
_BLANK = re.compile(r"[\s?¿_.'\"ー-]*")
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_QUOTED = re.compile(r"""(\*\*|__|[*"'`])(.+)\1|'(.+)|="(.+)\"""", re.DOTALL)


def is_blank(text: str) -> bool:
    """Whether the text is empty, or only a dash, a question mark or the like."""
    if text[:1].isdigit():
        return False
    text = text.strip()
    return len(text) <= LONGEST_ANSWER and _BLANK.fullmatch(tidy(text)) is not None


def plain_text(text: str, longest: int = LONGEST_ANSWER) -> str:
    """The text without Unicode variants, LaTeX or surrounding quotes."""
    text = text.strip()
    if len(text) > longest:
        raise Doubt(f"It is longer than {longest} characters.")
    text = from_latex(tidy(text))
    if quoted := _QUOTED.fullmatch(text):
        text = (quoted[2] or quoted[3] or quoted[4]).strip()
    return text


def tidy(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = "".join(map(_visible, text.translate(_PLAIN)))
        text = re.sub("^[⁻¯ーｰ](?=[0-9.])", "-", text)
        # These come first because NFKC would make 2² into 22 and 1½ into 11/2.
        text = _FRACTION.sub(_fraction, text)
        text = _SUPERSCRIPT.sub(_superscript, text)
        text = _SUBSCRIPT.sub(lambda match: f"_{match[1]} {match[2]}".rstrip(), text)
        text = _compatible(text)
    return _SPACES.sub(" ", text).strip()


def _compatible(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


def _visible(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Zs":
        return " "
    return "" if category in ("Cf", "Cc", "Cs") and character != "\n" else character


def _fraction(match: re.Match[str]) -> str:
    fraction = _compatible(match[2])
    return f"({match[1]}+{fraction})" if match[1] else f"({fraction})"


def _superscript(match: re.Match[str]) -> str:
    return "^(" + _compatible(re.sub("[·˙⋅]", ".", match[0]).replace("ᐟ", "/")) + ")"
