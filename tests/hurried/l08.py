"""Wrong answers to lesson 08, as written in a hurry: each is a right one with a slip or two."""

import numpy as np

from tests.hurried._edits import edited


def mixture_score(x, means, weights, sd):
    diff = means[None] - x[:, None]
    t = weights * np.exp(-(diff**2).sum(2) / (2 * sd**2))
    r = t / t.sum(1, keepdims=True)
    return (r[:, :, None] * diff).sum(1) / sd**2


def score_matching_loss(s, jacobian):
    tr = np.trace(jacobian, axis1=1, axis2=2)
    return np.mean(0.5 * (s**2).sum(1) + tr)


def fit_score_matching(slopes, curvatures, ridge):
    n, d, m = slopes.shape
    A = np.einsum("ria,rib->ab", slopes, slopes) / n
    g = curvatures.sum(1).mean(0)
    return np.linalg.solve(A + ridge * np.eye(m), -g)


def fit_denoising(x, x_noisy, slopes, sigma, ridge):
    n, d, m = slopes.shape
    t = (x - x_noisy) / sigma**2
    A = np.einsum("ria,rib->ab", slopes, slopes) / n
    g = np.einsum("ria,ri->a", slopes, t) / n
    return np.linalg.solve(A + ridge * np.eye(m), g)


def ratio_matching_loss(x, W, b):
    def lp(x):
        return 0.5 * ((x @ W) * x).sum(1) + x @ b

    total = 0
    for i in range(x.shape[1]):
        y = x.copy()
        y[:, i] = 1 - y[:, i]
        e = 1 / (1 + np.exp(lp(x) - lp(y)))
        total += np.mean(e**2)
    return total


WRONG = {
    "mixture_score": edited(
        mixture_score,
        {
            "sign": {"means[None] - x[:, None]": "x[:, None]-means[None]"},
            "sd not squared": {"sum(1) / sd**2": "sum(1) / sd"},
            "2sd2": {"sum(1) / sd**2": "sum(1) / (2*sd**2)"},
            "no 2 in exp": {"(2 * sd**2)": "sd**2"},
            "precedence": {"(2 * sd**2)": "2 * sd**2"},
            "norm unsquared": {"(diff**2).sum(2)": "np.linalg.norm(diff,axis=2)"},
            "axis0": {"t.sum(1, keepdims=True)": "t.sum(0, keepdims=True)"},
            "total": {"t.sum(1, keepdims=True)": "t.sum()"},
            "eps": {"t.sum(1, keepdims=True)": "(t.sum(1, keepdims=True)+1e-12)"},
            "no weights": {"weights * ": ""},
            "per coordinate": {
                "weights * np.exp(-(diff**2).sum(2)": "weights[:,None] * np.exp(-(diff**2)",
                "r[:, :, None]": "r",
            },
            "mean over blobs": {"diff).sum(1)": "diff).mean(1)"},
            "sign+no weights": {"weights * ": "", "return ": "return -"},
            "(2sd)^2": {"(2 * sd**2)": "(2 * sd)**2"},
        },
    ),
    "score_matching_loss": edited(
        score_matching_loss,
        {
            "default trace": {
                "np.trace(jacobian, axis1=1, axis2=2)": "np.trace(jacobian).sum()/len(s)"
            },
            "default trace 2": {"np.trace(jacobian, axis1=1, axis2=2)": "np.trace(jacobian)"},
            "all entries": {"np.trace(jacobian, axis1=1, axis2=2)": "jacobian.sum((1,2))"},
            "half both": {"+ tr": "+ tr/2"},
            "minus": {"+ tr": "- tr"},
            "squared": {"+ tr": "+ tr**2"},
            "square of sum": {"(s**2).sum(1)": "s.sum(1)**2"},
            "norm": {"(s**2).sum(1)": "np.linalg.norm(s,axis=1)"},
            "mean dims first only": {"(s**2).sum(1)": "(s**2).mean(1)"},
            "sum first only": {"(s**2).sum(1)": "(s**2).sum()"},
            "sum+nohalf": {"np.mean(0.5 *": "np.sum("},
            "broadcast": {
                "np.mean(0.5 * (s**2).sum(1) + tr)": "np.mean((0.5*s**2+tr[:,None]).sum(1))"
            },
        },
    ),
    "fit_score_matching": edited(
        fit_score_matching,
        {
            "sign": {"-g": "g"},
            "ridge everywhere": {" * np.eye(m)": ""},
            "half ridge": {"ridge * np": "ridge/2 * np"},
            "sums": {" / n": "", ".mean(0)": ".sum(0)"},
            "A sum": {" / n": ""},
            "mean dims": {" / n": " / n/d", ".sum(1)": ".mean(1)"},
            "g mean dims": {".sum(1)": ".mean(1)"},
            "cross": {"ria,rib": "ria,rjb"},
            "half A": {"(A +": "(A/2 +"},
            "mean first": {
                'np.einsum("ria,rib->ab", slopes, slopes) / n': "slopes.mean(0).T@slopes.mean(0)"
            },
            "sign+no ridge": {"-g": "g", " + ridge * np.eye(m)": ""},
            "minus ridge": {"+ ridge": "- ridge"},
        },
    ),
    "fit_denoising": edited(
        fit_denoising,
        {
            "copied minus": {"(m), g)": "(m), -g)"},
            "sigma": {"sigma**2": "sigma"},
            "no sigma": {" / sigma**2": ""},
            "times": {"/ sigma**2": "* sigma**2"},
            "2s2": {"sigma**2": "(2*sigma**2)"},
            "sums": {" / n": ""},
            "g sum": {"t) / n": "t)"},
            "rows*d": {" / n": " / (n*d)"},
            "eps target": {"(x - x_noisy) / sigma**2": "(x_noisy-x)/sigma"},
            "ridge everywhere": {" * np.eye(m)": ""},
            "in place": {"t = (x - x_noisy) / sigma**2": "x -= x_noisy; t = x/sigma**2"},
            "g cross": {"ria,ri->": "ria,rj->"},
        },
    ),
    "ratio_matching_loss": edited(
        ratio_matching_loss,
        {
            "no copy": {"x.copy()": "x"},
            "no half": {"0.5 * ": ""},
            "inverted": {"lp(x) - lp(y)": "lp(y) - lp(x)"},
            "neg flip": {"1 - y[:, i]": "-y[:, i]"},
            "no square": {"e**2": "e"},
            "square mean": {"np.mean(e**2)": "np.mean(e)**2"},
            "ratio of logs": {"np.exp(lp(x) - lp(y))": "lp(x)/lp(y)"},
            "cumulative": {"        y = x.copy()\n": "", "total = 0": "total = 0; y = x.copy()"},
            "energy": {"return 0.5": "return -0.5", "+ x @ b": "- x @ b"},
            "half on bias": {"+ x @ b": "+ x @ b/2"},
            "mean units": {"return total": "return total/len(b)"},
            "last only": {"total +=": "total ="},
            "no 1+": {"(1 + np.exp": "(np.exp"},
            "set on": {"1 - y[:, i]": "1"},
        },
    ),
}
