"""The computed parts of the written questions, and the numbers that their model answers quote."""

import pytest
from scipy.special import log_softmax, softmax
from sklearn import metrics

from quizgen.kinds import has_written_part
from tests.bank.keys.outcomes import at_rates, outcomes
from tests.bank.oracle import LIBRARY, oracle


@oracle("explain-accuracy")
def test_explain_accuracy(v):
    baseline = metrics.accuracy_score(
        [1] * v.positives + [0] * v.negatives, [0] * (v.positives + v.negatives)
    )
    assert baseline < v.claimed < min(1, baseline + 0.01)
    return {"baseline": baseline}


@oracle("explain-f1")
def test_explain_f1(v):
    return {"f1": metrics.f1_score(**at_rates(v.p, v.r))}


@oracle("explain-metrics")
def test_explain_metrics(v):
    labels = outcomes(v.tp, v.fn, v.fp, v.tn)
    assert (v.p, v.r) == pytest.approx((metrics.precision_score(*labels), metrics.recall_score(*labels)))
    return {}


@oracle("explain-softmax-loss")
def test_explain_softmax_loss(v):
    assert v.p_true == pytest.approx(softmax(v.logits)[v.true_class - 1])
    return {"loss": -log_softmax(v.logits)[v.true_class - 1]}


def test_every_written_part_has_a_model_answer_and_a_rubric_that_adds_up():
    questions = [LIBRARY.question(info.id) for info in LIBRARY.summaries()]
    written = [question for question in questions if has_written_part(question)]
    assert len(written) >= 20
    for part in (part for question in written for part in question.parts if part.kind == "written"):
        assert part.model_answer
        assert sum(item.credit for item in part.rubric) == 1
