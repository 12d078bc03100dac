"""Every figure, with everyday data and with awkward data."""

from fractions import Fraction as F

from quizgen.figures import FIGURES

ROC = ((0, 0), (0, 0.4), (0.2, 0.4), (0.2, 0.6), (0.4, 0.8), (0.6, 0.8), (0.6, 1), (1, 1))
THIRDS = ((0, 0), (0, F(2, 7)), (F(1, 3), F(3, 7)), (F(1, 3), F(6, 7)), (F(2, 3), 1), (1, 1))
PR = ((0.25, 1), (0.25, 0.5), (0.5, F(2, 3)), (0.75, 0.75), (0.75, 0.6), (1, F(2, 3)), (1, F(4, 7)))
SMOOTH = {f"Model {k}": [(n / 60, (n / 60) ** (1 / k)) for n in range(61)] for k in range(2, 7)}
CORNERS = {"A": (0, 1), "B": (0.5, 0.5), "C": (0.8, 0.3), "D": (0, 0), "E": (1, 1), "F": (1, 0), "G": (0, 1)}
CROWD = {f"Model {n}": (0.1 + n % 3 / 25, 0.8 + n // 3 / 25) for n in range(9)}
LABELS = (0, 0, 1, 0, 0, 1, 0, 1, 1, 1)
SCORES = (0.05, 0.2, 0.35, 0.35, 0.45, 0.55, 0.65, 0.7, 0.85, 1)
TOPICS = ["Sport", "Politics", "Science and technology", "Entertainment", "Business", "Travel", "Weather"]
WEATHER = (
    "Outlook",
    {
        "sunny": ("Humidity ≤ 70%?", "Play", "Stay in"),
        "overcast": "Play",
        "rain": ("Windy?", "Stay in", "Play"),
    },
)
NAMED = {
    "name": "A",
    "text": "x₁ ≥ 2.5",
    "branches": {
        "true": {"name": "B", "branches": {"< 3": {"name": "D"}, "≥ 3": {"name": "E"}}},
        "false": {"name": "C", "text": "spam"},
    },
}


def wide_tree(leaf):
    fork = ("Contains a link?", leaf, leaf)
    return ("Sender", dict.fromkeys(("known", "new", "blocked"), ("More than 3 recipients?", fork, fork)))


def deep_tree(depth):
    return (f"Word {depth} present?", "Spam", deep_tree(depth - 1)) if depth else "Not spam"


def draw(name, *arguments, **options):
    return FIGURES[name](*arguments, **options)


GALLERY = {
    "roc": lambda: draw("roc_curve", ROC, shade=True),
    "roc-marked": lambda: draw("roc_curve", THIRDS, marks={"t = 0.5": THIRDS[2], "B": THIRDS[3]}),
    "roc-two": lambda: draw("roc_curve", {"Model A": ROC, "Model B": ((0, 0), (0.1, 0.7), (1, 1))}),
    "roc-five": lambda: draw("roc_curve", SMOOTH),
    "roc-small": lambda: draw("roc_curve", ROC, small=True),
    "roc-small-sevenths": lambda: draw("roc_curve", THIRDS, small=True),
    "roc-space": lambda: draw("roc_space", CORNERS),
    "roc-space-crowded": lambda: draw("roc_space", CROWD),
    "roc-space-cluster": lambda: draw("roc_space", {name[-1]: point for name, point in CROWD.items()}),
    "roc-every-point": lambda: draw(
        "roc_curve", ROC, marks={f"t = 0.{92 - 9 * n}": p for n, p in enumerate(ROC)}
    ),
    "pr": lambda: draw("pr_curve", PR, marks={"P": PR[3]}, baseline=F(4, 7)),
    "pr-steps": lambda: draw("pr_curve", PR, steps=True, shade=True),
    "sigmoid": lambda: draw("sigmoid_curve", thresholds=(0.5, 0.8)),
    "sigmoid-steep": lambda: draw(
        "sigmoid_curve", -3, 60, thresholds={"strict": 0.92, "usual": 0.9}, crossings=True, x_range=(0, 35)
    ),
    "sigmoid-small": lambda: draw("sigmoid_curve", 2, 1, small=True),
    "xy": lambda: draw(
        "xy_plot",
        {"Fit": ((-2, -1500), (13, 24000))},
        points={"Measured": ((0, 900), (4, 9500), (9, 16000), (12, 23000))},
        marks={"P": (4, 9500)},
        x_label="Time (s)",
        y_label="Height (m)",
    ),
    "xy-tiny": lambda: draw("xy_plot", points=((1990, 0.00011), (2024, 0.00017)), small=True),
    "line": lambda: draw("score_line", LABELS, SCORES, thresholds=0.5, classes=("Spam", "Not spam")),
    "line-close": lambda: draw(
        "score_line",
        LABELS,
        (-3, -1, 0.02, 0, 0, 0.1, 1, 2.5, 2.5, 4),
        thresholds={"first": 0, "second": 0.2},
    ),
    "line-crowded": lambda: draw(
        "score_line", LABELS * 6, [n * n % 97 / 100 for n in range(60)], thresholds={"A": 0.3, "B": 0.7}
    ),
    "bars": lambda: draw(
        "softmax_bars",
        {"Logits": (2, -1, 0.5), "After softmax": (0.786, "?", 0.175)},
        ("cat", "dog", "bird"),
        numbers=True,
    ),
    "bars-small": lambda: draw("softmax_bars", (0.7, 0.2, 0.1), small=True),
    "bars-many": lambda: draw(
        "softmax_bars", (0.97, 0.01, 0, 0, 0.01, 0, 0.01), TOPICS, numbers=True, y_label="Probability"
    ),
    "matrix": lambda: draw("confusion_matrix", ((27, 4), (1, 18)), ("Spam", "Not spam")),
    "matrix-hidden": lambda: draw(
        "confusion_matrix", ((27, 4), (1, 18)), rows="predicted", totals=True, hide=((1, 2),)
    ),
    "matrix-letters": lambda: draw("confusion_matrix", (list("abc"), list("def"), list("gh?")), TOPICS[:3]),
    "matrix-seven": lambda: draw("confusion_matrix", [range_of(7, row) for row in range(7)], TOPICS),
    "matrix-twenty": lambda: draw("confusion_matrix", [range_of(20, row) for row in range(20)]),
    "venn": lambda: draw("venn_diagram", 12, 30, "?", 950, universe="All documents", shade="both"),
    "venn-dots": lambda: draw("venn_diagram", 7, 4, 11, dots=True),
    "venn-full": lambda: draw(
        "venn_diagram",
        *[30] * 4,
        dots=True,
        names=("Messages that really are spam, as judged later", "Flagged"),
        shade=("left", "outside"),
    ),
    "tree": lambda: draw("decision_tree", WEATHER),
    "tree-named": lambda: draw("decision_tree", NAMED),
    "tree-twelve": lambda: draw("decision_tree", wide_tree("Ham")),
    "tree-sideways": lambda: draw("decision_tree", wide_tree("Quarantine")),
    "tree-deep": lambda: draw("decision_tree", deep_tree(11)),
    "scatter": lambda: draw(
        "scatter_plot",
        {"Cat": ((1, 2, "A"), (2, 5, "B"), (3, 3, "C")), "Dog": ((6, 1, "D"), (5, 4, "E")), "Fox": ((8, 6),)},
        marks={"Q": (4, 3)},
    ),
    "scatter-piled": lambda: draw(
        "scatter_plot",
        {"Spam": ((-1.5, 0), (-1.5, 0), (0.5, 1)), "Ham": ((0.5, 1), (2, -1))},
        marks={"μ₁": (2, -1)},
        lines=(((-1, -1), (1.5, 1.5)),),
    ),
    "scatter-small": lambda: draw("scatter_plot", ((10, 20), (40, 35), (70, 30)), small=True),
    "network": lambda: draw(
        "network_diagram",
        (("x₁", "x₂"), ("h₁", "h₂", "h₃"), ("y",)),
        (((0.5, -1), (2, "w"), (-0.25, 3)), ((1, -2, 0.5),)),
        biases=((1, 0, -0.5), (2,)),
        titles=("Input", "Hidden (ReLU)", "Output"),
    ),
    "network-full": lambda: draw(
        "network_diagram", (3, 4, 3), (((-0.5, 1.5, -2),) * 4, ((1, -0.2, 3, -1.5),) * 3)
    ),
    "network-bare": lambda: draw("network_diagram", (4, 8, 6, 5, ("p", "q"))),
    "heat": lambda: draw(
        "heat_map",
        ((1, "", ""), (0.38, 0.62, ""), (F(1, 6), "?", 0.5)),
        *[("the", "river", "bank")] * 2,
        places=2,
        row_label="Query",
        column_label="Key",
    ),
    "heat-large": lambda: draw(
        "heat_map", [range_of(7, row) for row in range(7)], TOPICS, TOPICS, numbers=False
    ),
}


def range_of(size, row):
    return [(row * 37 + column * 11) % 130 for column in range(size)]
