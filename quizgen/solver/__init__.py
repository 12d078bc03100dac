"""The subject's mathematics as exact, pure functions, which question files call by name.

The built-in questions write their keys out as formulas, and call these in invariants to confirm them.

They take sympy numbers, bools, text and tuples of them, and return sympy numbers or tuples. 0/0 is
`sympy.nan`. A bad argument raises `ValueError` with a sentence for the question's author. Each docstring is
the function's entry in the authors' reference.

The names are listed here so that a question file can be checked without importing sympy.
"""

from collections.abc import Mapping

_MODULES = {
    "confusion": (
        "confusion_counts",
        "accuracy",
        "error_rate",
        "precision",
        "recall",
        "specificity",
        "false_positive_rate",
        "false_negative_rate",
        "negative_predictive_value",
        "balanced_accuracy",
        "f1_score",
        "f_beta_score",
        "f_measure",
        "recall_from_f1",
        "precision_at_prevalence",
        "error_cost",
        "cost_threshold",
    ),
    "ranking": (
        "predictions_at",
        "counts_at",
        "threshold_table",
        "roc_points",
        "pr_points",
        "pair_counts",
        "ordered_pairs",
        "roc_auc",
        "trapezoid_area",
        "average_precision",
        "precision_at_k",
    ),
    "logistic": (
        "bag_of_words",
        "weighted_sum",
        "sigmoid",
        "logit",
        "binary_cross_entropy",
        "logistic_gradient",
        "gradient_step",
    ),
    "softmax": ("class_scores", "softmax", "cross_entropy", "log_loss", "softmax_gradient"),
    "multiclass": (
        "count_matrix",
        "one_vs_rest_counts",
        "matrix_accuracy",
        "per_class",
        "macro_average",
        "micro_average",
        "weighted_average",
    ),
    "bayes": (
        "posterior",
        "smoothed_probability",
        "word_probabilities",
        "sequence_probability",
        "naive_bayes",
        "hmm_path_probability",
    ),
    "trees": (
        "entropy",
        "gini",
        "parent_counts",
        "split_entropy",
        "split_gini",
        "information_gain",
        "gini_gain",
        "gain_ratio",
    ),
    "distances": (
        "cosine_similarity",
        "jaccard_similarity",
        "distance",
        "nearest_points",
        "k_means_step",
        "inertia",
        "merge_heights",
    ),
    "regression": ("mean_squared_error", "least_squares"),
    "networks": ("convolve", "max_pool", "attention_weights"),
}

# Each function's name, and the module of this package that holds it.
FUNCTIONS: Mapping[str, str] = {name: module for module, names in _MODULES.items() for name in names}
