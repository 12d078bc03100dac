import numpy as np
from scipy.optimize import brentq
from scipy.stats import linregress
from sklearn import metrics
from sklearn.linear_model import Ridge

from tests.bank.keys.test_softmax import gradient
from tests.bank.oracle import oracle


@oracle("least-squares-line")
def test_least_squares_line(v):
    line = linregress(v.x, v.y)
    return {
        "slope": line.slope,
        "intercept": line.intercept,
        "prediction": np.polyval(np.polyfit(v.x, v.y, 1), v.new),
    }


@oracle("regression-errors")
def test_errors(v):
    return {
        "mae": metrics.mean_absolute_error(v.y, v.predicted),
        "mse": metrics.mean_squared_error(v.y, v.predicted),
        "r2": metrics.r2_score(v.y, v.predicted),
    }


@oracle("ridge-penalty")
def test_ridge(v):
    x = np.array(v.x, dtype=float)

    def weight(penalty):
        return Ridge(alpha=penalty, fit_intercept=False).fit(x[:, None], v.y).coef_[0]

    wanted = weight(0) * v.kept
    return {
        "cost": 3 * metrics.mean_squared_error(v.y, v.trial * x) + v.penalty * v.trial**2,
        "ridge": weight(v.penalty),
        "needed": brentq(lambda penalty: 1 / weight(penalty) - 1 / wanted, 0, 1000),
    }


@oracle("regression-gradient-step")
def test_gradient_step(v):
    line = np.array([v.w, v.b])
    slopes = gradient(lambda at: np.mean((np.polyval(at, v.x) - v.y) ** 2), line)
    return {"errors": np.polyval(line, v.x) - v.y, "gradient": slopes, "updated": line - v.rate * slopes}
