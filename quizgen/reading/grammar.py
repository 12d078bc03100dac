"""Parses arithmetic and formulas, by this grammar.

    sum     = product (("+" | "-") product)*
    product = signed (("*" | "/" | ":" | nothing) signed)*
    signed  = ("+" | "-") signed | power
    power   = atom ("%" | "‰" | "!")? ("^" signed)?
    atom    = numeral | symbol | "(" sum ")" | "|" sum "|" | function base? argument

Where people disagree about what a text means, as with `1/2x`, the parser asks its `Choices`.
"""

import re

from quizgen.reading.doubts import MAX_DEPTH, TOO_DEEP, Ambiguity, Choices, Doubt, NotMathematics
from quizgen.reading.tokens import Names, Token, tokenise
from quizgen.reading.tree import Binary, Call, Node, Numeral, Symbol, integer
from quizgen.reading.types import Context

DIVISOR = Ambiguity("It is not clear how much lies under the division sign.")
EXPONENT = Ambiguity("It is not clear where the exponent ends.")
ARGUMENT = Ambiguity("It is not clear how much the function applies to.")
PERCENT = Ambiguity("It is not clear how much the % sign applies to.")
COLON = Ambiguity("Its colon may mean a division or a ratio of two parts.")
BASE = Ambiguity("It does not say which base its logarithm has.", 3)
BASE_OF_LG = Ambiguity("Its lg may have base 2 or base 10.")

_STARTS_FACTOR = frozenset({"numeral", "symbol", "function", "(", "|"})
_LOGARITHMS = {"e": "ln", "2": "log2", "10": "log10"}
_TWO_ARGUMENTS = frozenset({"max", "min", "binomial"})
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def parse(text: str, names: Names, context: Context, choices: Choices) -> Node:
    """Returns the text's tree, or raises `Doubt`."""
    parser = _Parser(tokenise(text, names, context, choices), text, context, choices)
    node = parser.sum()
    if parser.next.kind != "end":
        raise parser.syntax_error()
    return node


class _Parser:
    """A recursive descent parser, with a method for each rule of the grammar."""

    def __init__(self, tokens: list[Token], text: str, context: Context, choices: Choices) -> None:
        self.tokens, self.text, self.context, self.choices = tokens, text, context, choices
        self.position = 0
        self.next = tokens[0]
        self.depth = 0
        self.between_bars = False

    def take(self) -> Token:
        token = self.next
        self.position += 1
        self.next = self.tokens[self.position]
        return token

    def ahead(self, steps: int) -> Token:
        return self.tokens[self.position + steps]

    def syntax_error(self) -> Doubt:
        text = self.text
        unclosed = sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
        if unclosed:
            repaired = text + ")" * unclosed if unclosed > 0 else text.removesuffix(")" * -unclosed)
            return Doubt("Its brackets do not match.", repaired)
        if self.next.kind == "end":
            return Doubt("It stops before it is complete.")
        return Doubt(f"“{self.next.text}” is out of place.")

    def sum(self) -> Node:
        node = self.product()
        while self.next.kind in ("+", "-"):
            node = Binary(self.take().kind, node, self.product())
        return node

    def product(self) -> Node:
        node = self.signed()
        while True:
            kind = self.next.kind
            if kind == "*":
                self.take()
                node = Binary("*", node, self.signed())
            elif kind == "/":
                node = self.quotient(node)
            elif kind == ":":
                self.take()
                other = self.signed()
                node = Binary("/", node, Binary("+", node, other) if self.is_ratio(node) else other)
            elif kind in _STARTS_FACTOR and self.factor_follows():
                node = Binary("*", node, self.signed())
            else:
                return node

    def is_ratio(self, left: Node) -> bool:
        return isinstance(left, Numeral) and self.choices.meaning(COLON) == 1

    def factor_follows(self) -> bool:
        """Returns whether a product is implied here."""
        kind = self.next.kind
        if kind == "numeral":
            before = self.ahead(-1)
            if before.kind == "numeral":
                raise Doubt("It has two numbers with no sign between them.")
            if before.kind not in (")", "!", "|"):
                raise NotMathematics(f"A sign is missing between “{before.text}” and “{self.next.text}”.")
        return kind in _STARTS_FACTOR and not (kind == "|" and self.between_bars)

    def implied_product(self, node: Node) -> Node:
        while self.factor_follows():
            node = Binary("*", node, self.signed())
        return node

    def quotient(self, above: Node) -> Node:
        slash = self.take()
        below = self.signed()
        if self.factor_follows() and not self.is_coefficient() and self.choices.meaning(DIVISOR):
            below = self.implied_product(below)
        elif self.next.kind == "/" and self.is_stacked(slash, above) and self.choices.meaning(DIVISOR):
            self.take()
            below = Binary("/", below, self.signed())
        elif (
            self.ahead(-1).kind == "%"
            and self.text.count("%") == 1
            and isinstance(below, Numeral)
            and self.choices.meaning(PERCENT)
        ):
            below = Numeral(below.value * 100, below.text[:-1])
            return Binary("/", Binary("/", above, below), integer(100))
        return Binary("/", above, below)

    def is_coefficient(self) -> bool:
        """Returns whether a fraction just read stands apart, as in `1/2 ln 2` or `3/8log2(3/8)`."""
        above, slash, below = self.ahead(-3), self.ahead(-2), self.ahead(-1)
        if not (above.kind == below.kind == "numeral" and slash.kind == "/") or slash.spaced:
            return False
        repeated = self.next.kind == "function" and f"({above.text}/{below.text})" in self.text
        return repeated or (self.next.spaced and self.next.kind in ("function", "("))

    def is_stacked(self, slash: Token, above: Node) -> bool:
        """Returns whether the divisor may be a fraction, as in `1 / 3/4` and `1/2/3/4`."""
        return (slash.spaced and not self.next.spaced) or (
            isinstance(above, Binary) and above.operator == "/"
        )

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Doubt(TOO_DEEP)
        if self.next.kind == "-":
            self.take()
            node: Node = Call("-", (self.signed(),))
        elif self.next.kind == "+":
            self.take()
            node = self.signed()
        else:
            node = self.power()
        self.depth -= 1
        return node

    def power(self) -> Node:
        node = self.atom()
        if self.next.kind in ("%", "‰"):
            node = _percent_or_permille(self.take().kind, node)
        elif self.next.kind == "!":
            self.take()
            node = Call("!", (node,))
        if self.next.kind != "^":
            return node
        self.take()
        return Binary("^", node, self.exponent(node))

    def exponent(self, base: Node) -> Node:
        node = self.signed()
        if self.ahead(-1).kind == ")" or self.next.spaced:
            return node
        is_e = isinstance(base, Symbol) and base.constant
        # Nobody doubts x^2y, but e^2x is often meant as e^(2x), and 2^1/2 as a square root.
        if (is_e or isinstance(base, Numeral)) and self.factor_follows():
            return self.implied_product(node) if self.choices.meaning(EXPONENT) else node
        is_one = isinstance(node, Numeral) and node.value == 1
        root = is_one and not is_e and self.next.kind == "/" and self.ahead(1).kind == "numeral"
        if root and self.choices.meaning(EXPONENT):
            self.take()
            return Binary("/", node, self.atom())
        return node

    def atom(self) -> Node:
        token = self.next
        if token.node is not None:
            self.take()
            return token.node
        if token.kind == "(":
            return self.bracketed(1)[0]
        if token.kind == "function":
            return self.call()
        if token.kind != "|" or self.between_bars:
            raise self.syntax_error()
        self.take()
        self.between_bars = True
        node = self.sum()
        if self.next.kind != "|":
            raise self.syntax_error()
        self.take()
        self.between_bars = False
        return Call("abs", (node,))

    def bracketed(self, most: int) -> tuple[Node, ...]:
        closer = _CLOSERS[self.take().text]
        between_bars, self.between_bars = self.between_bars, False
        nodes = [self.sum()]
        while self.next.kind == "," and len(nodes) < most:
            self.take()
            nodes.append(self.sum())
        if self.next.text != closer:
            raise self.syntax_error()
        self.take()
        self.between_bars = between_bars
        return tuple(nodes)

    def call(self) -> Node:
        function = self.take().text
        if function in _TWO_ARGUMENTS:
            nodes = self.bracketed(2 if function == "binomial" else 20) if self.next.kind == "(" else ()
            if len(nodes) < 2:
                raise NotMathematics(f"“{function}” needs two values in brackets.")
            return Call(function, nodes)
        if function == "sqrt" and self.degree_follows():
            degree = self.bracketed(1)[0]
            return Binary("^", self.argument(function), Binary("/", integer(1), degree))
        base = self.base(function) if function in ("log", "lg") else None
        power = self.power_of_function(function) if self.next.kind == "^" else None
        argument = self.argument(function)
        if base is None:
            node: Node = Call(function, (argument,))
        elif isinstance(base, str):
            node = Call(base, (argument,))
        else:
            node = Binary("/", Call("ln", (argument,)), Call("ln", (base,)))
        return node if power is None else Binary("^", node, power)

    def degree_follows(self) -> bool:
        """Returns whether a root has its degree in square brackets, as in `sqrt[3](64)`."""
        if self.next.text != "[" or self.ahead(2).text != "]":
            return False
        return self.ahead(3).kind in ("(", "numeral", "symbol")

    def power_of_function(self, function: str) -> Node | None:
        """Parses the power in `sin^2(x)`. In `exp^2` the sign only introduces the argument."""
        self.take()
        if function == "exp":
            return None
        if self.next.kind != "numeral" and not (self.next.kind == "(" and self.ahead(2).kind == ")"):
            raise self.syntax_error()
        token = self.take()
        if token.node is not None:
            return token.node
        inner = self.next.node
        if inner is None:
            raise self.syntax_error()
        self.take()
        self.take()
        return inner

    def base(self, function: str) -> Node | str:
        """Parses the base of a logarithm. Returns it, or the name of the function that has it."""
        if self.next.kind == "_":
            self.take()
            if self.next.kind == "function":
                raise self.syntax_error()
            node = self.atom()
        elif self.next.kind == "numeral" and not self.next.spaced and self.argument_follows_base():
            node = self.atom()
        elif not self.next.spaced and re.match("(?:2|10)[0-9.]", self.next.text):
            raise Doubt("It is not clear where the base of its logarithm ends.")
        elif function == "lg":
            return ("log2", "log10")[self.choices.meaning(BASE_OF_LG)]
        elif self.context.log_base:
            return _LOGARITHMS[str(self.context.log_base)]
        else:
            return ("ln", "log2", "log10")[self.choices.meaning(BASE)]
        return _LOGARITHMS.get(self.ahead(-1).text, node)

    def argument_follows_base(self) -> bool:
        return self.next.text.isdigit() and self.ahead(1).kind in _STARTS_FACTOR

    def argument(self, function: str) -> Node:
        if self.next.kind == "(":
            return self.bracketed(1)[0]
        if self.next.kind == "end":
            raise NotMathematics("It stops before it is complete.")
        node = self.signed()
        if self.next.kind != "function" and self.factor_follows() and self.choices.meaning(ARGUMENT):
            return self.implied_product(node)
        # √6/4 and ln 2/ln 3 are plain, but ln 2/3 is not.
        divided = self.next.kind == "/" and self.ahead(1).kind != "function" and function != "sqrt"
        if divided and self.choices.meaning(ARGUMENT):
            self.take()
            return Binary("/", node, self.signed())
        return node


def _percent_or_permille(sign: str, node: Node) -> Node:
    places = 2 if sign == "%" else 3
    if isinstance(node, Numeral) and node.places is not None and node.text[-1].isdigit():
        return Numeral(node.value / 10**places, node.text + sign, node.places + places)
    return Binary("/", node, integer(10**places))
