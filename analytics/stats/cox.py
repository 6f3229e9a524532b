"""Cox regression with Efron's treatment of ties, and Grambsch and Therneau's test of proportional hazards.

That test needs the score and information weighted by time, which statsmodels doesn't give. With them in hand the
fit itself is a few Newton steps.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

NEWTON_STEPS = 40


class NoFiniteFit(ArithmeticError):
    """The likelihood keeps rising as one coefficient grows."""

    def __init__(self, column: int) -> None:
        super().__init__(column)
        self.column = column


@dataclass(frozen=True)
class CoxFit:
    coefficients: np.ndarray
    errors: np.ndarray
    p_model: float
    """Of the likelihood ratio against no covariates."""
    drift_score: np.ndarray
    drift_variance: np.ndarray

    def p_proportional(self, columns: np.ndarray) -> float:
        """The score test that these columns' effects change with time, on the Kaplan–Meier scale."""
        score, variance = self.drift_score[columns], self.drift_variance[np.ix_(columns, columns)]
        if np.linalg.matrix_rank(variance, tol=1e-9) < len(score):
            return np.nan
        return float(special.chdtrc(len(score), score @ np.linalg.solve(variance, score)))


def fit_cox(years: np.ndarray, happened: np.ndarray, covariates: np.ndarray) -> CoxFit:
    """Needs an event, and complete columns that vary. Raises NoFiniteFit where a column can't be estimated."""
    spread = covariates.std(axis=0)
    likelihood = _PartialLikelihood(years, happened, (covariates - covariates.mean(axis=0)) / spread)
    beta = np.zeros(covariates.shape[1])
    null, score, information = likelihood.at(beta)
    best, step = null, _newton_step(score, information)
    for _ in range(NEWTON_STEPS):
        if np.abs(step).max() < 1e-8:
            break
        value, score, tried = likelihood.at(beta + step)
        if value >= best - 1e-10 * abs(best):
            beta, best, information, step = beta + step, value, tried, _newton_step(score, tried)
        else:
            step = step / 2
    else:
        raise NoFiniteFit(int(np.abs(beta).argmax()))
    covariance = np.linalg.inv(information)
    time = likelihood.kaplan_meier_time()
    _, drift, cross = likelihood.at(beta, time)
    return CoxFit(
        coefficients=beta / spread,
        errors=np.sqrt(np.diag(covariance)) / spread,
        p_model=float(special.chdtrc(len(beta), max(2 * (best - null), 0))),
        drift_score=drift,
        drift_variance=likelihood.at(beta, time**2)[2] - cross @ covariance @ cross,
    )


def _newton_step(score: np.ndarray, information: np.ndarray) -> np.ndarray:
    sizes, axes = np.linalg.eigh(information)
    if sizes[0] < 1e-7:
        raise NoFiniteFit(int(np.abs(axes[:, 0]).argmax()))
    return axes @ (axes.T @ score / sizes)


class _PartialLikelihood:
    def __init__(self, years: np.ndarray, happened: np.ndarray, covariates: np.ndarray) -> None:
        order = np.argsort(years, kind="stable")
        years, self.x = years[order], covariates[order]
        self.cases = np.flatnonzero(happened[order])
        times, self.first_tied, self.tie, self.tied = np.unique(
            years[self.cases], return_index=True, return_inverse=True, return_counts=True
        )
        self.fraction = (np.arange(len(self.cases)) - self.first_tied[self.tie]) / self.tied[self.tie]
        self.first_at_risk = np.searchsorted(years, times)
        self.cases_by_exit = np.searchsorted(years[self.cases], years, side="right")

    def at(self, beta: np.ndarray, weight: np.ndarray | float = 1.0) -> tuple[float, np.ndarray, np.ndarray]:
        """The log-likelihood, and the score and information with each event weighted."""
        linear = self.x @ beta
        linear -= linear.max()
        risk = np.exp(linear)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            total = self._risk_set_sums(risk[:, None])[:, 0]
            means = self._risk_set_sums(risk[:, None] * self.x) / total[:, None]
            hazard = weight / total
            exposure = np.append(0, np.cumsum(hazard))[self.cases_by_exit]
            exposure[self.cases] -= np.bincount(self.tie, hazard * self.fraction)[self.tie]
            score = ((self.x[self.cases] - means).T * weight).sum(axis=1)
            information = (self.x.T * (risk * exposure)) @ self.x - (means.T * weight) @ means
            value = (linear[self.cases] - np.log(total)).sum()
        return float(value) if np.isfinite(information).all() else -np.inf, score, information

    def kaplan_meier_time(self) -> np.ndarray:
        """For each event, the risk accumulated just before it, centred."""
        free = np.cumprod(1 - self.tied / (len(self.x) - self.first_at_risk))
        time = 1 - np.append(1, free)[self.tie]
        return time - time.mean()

    def _risk_set_sums(self, rows: np.ndarray) -> np.ndarray:
        """For each event, the sum over those at risk, less Efron's share of the events tied with it."""
        at_risk = np.cumsum(np.add.reduceat(rows, self.first_at_risk)[::-1], axis=0)[::-1]
        tied = np.add.reduceat(rows[self.cases], self.first_tied)
        return at_risk[self.tie] - self.fraction[:, None] * tied[self.tie]
