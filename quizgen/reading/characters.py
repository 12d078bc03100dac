"""Normalises the characters of every keyboard to one plain spelling."""

import re
import unicodedata

from quizgen.reading.doubts import Doubt
from quizgen.reading.latex import from_latex

MAX_LENGTH = 500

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
    ")": "】〕⟩〉⌋⌉",
    " floor(": "⌊",
    " ceil(": "⌈",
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
_ACCENTS = {"\u0302": "_hat", "\u0304": "_bar", "\u0305": "_bar", "\u0303": "_tilde"}
_GREEK = {
    code: " " + unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
_SPELLED_OUT = _GREEK | {ord(accent): name for accent, name in _ACCENTS.items()}


def is_blank(text: str) -> bool:
    """Returns whether the text is empty, or only a dash, a question mark or the like."""
    if text[:1].isdigit():
        return False
    text = text.strip()
    return len(text) <= MAX_LENGTH and _BLANK.fullmatch(normalise_unicode(text)) is not None


def plain_text(text: str, longest: int = MAX_LENGTH) -> str:
    """Returns the text without Unicode variants, LaTeX or surrounding quotes."""
    text = text.strip()
    if len(text) > longest:
        raise Doubt(f"It is longer than {longest} characters.")
    text = from_latex(normalise_unicode(text))
    if quoted := _QUOTED.fullmatch(text):
        text = (quoted[2] or quoted[3] or quoted[4]).strip()
    return text


def normalise_unicode(text: str) -> str:
    """Replaces Unicode digits, signs, fractions, superscripts and spaces with their ASCII forms."""
    if not (text.isascii() and text.isprintable()):
        text = "".join(map(_visible, text.translate(_PLAIN)))
        text = re.sub("^[⁻¯ーｰ](?=[0-9.])", "-", text)
        # These come first because NFKC would make 2² into 22 and 1½ into 11/2.
        text = _FRACTION.sub(_fraction, text)
        text = _SUPERSCRIPT.sub(_superscript, text)
        text = _SUBSCRIPT.sub(lambda match: f"_{match[1]} {match[2]}".rstrip(), text)
        text = _nfkc(text)
    return _SPACES.sub(" ", text).strip()


def _nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


def _visible(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Zs":
        return " "
    return "" if category in ("Cf", "Cc", "Cs") and character != "\n" else character


def _fraction(match: re.Match[str]) -> str:
    fraction = _nfkc(match[2])
    return f"({match[1]}+{fraction})" if match[1] else f"({fraction})"


def _superscript(match: re.Match[str]) -> str:
    return "^(" + _nfkc(re.sub("[·˙⋅]", ".", match[0]).replace("ᐟ", "/")) + ")"


def spell_out(text: str) -> str:
    """Writes `η` as `eta` and `ŷ` as `y_hat`, the way variables are named."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(_SPELLED_OUT))
