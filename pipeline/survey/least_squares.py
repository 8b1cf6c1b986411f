"""Robust least squares over many numbers, of which each observation involves a few. SuperLU solves each step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ..core.geometry import Floats, Indices

NUDGE = 1e-7
MAX_STEPS = 30
LEAST_GAIN = 0.3
"""In squared standard errors."""
SOLVED_AT_ONCE = 16


@dataclass(frozen=True, eq=False)
class Term:
    """Observations of one sort."""

    slots: Indices
    """For each, the numbers that it involves."""
    misfits_of: Callable[[Floats], Floats]
    """From a row of those numbers for each observation, to a row of its misfits in standard errors."""
    outlier_at: float = 3.0
    """The scale of its Cauchy loss."""

    def cost(self, numbers: Floats) -> float:
        squares = (self.misfits_of(numbers[self.slots]) ** 2).sum(axis=1)
        return float(self.outlier_at**2 * np.log1p(squares / self.outlier_at**2).sum())

    def linearised(self, numbers: Floats) -> tuple[sparse.csr_array, Floats]:
        """The slopes and the misfits, with outliers weighed down."""
        own, involved = numbers[self.slots], self.slots.shape[1]
        misfits = self.misfits_of(own)
        weights = (1 + (misfits**2).sum(axis=1, keepdims=True) / self.outlier_at**2) ** -0.5
        slopes = np.dstack([(self.misfits_of(own + nudge) - misfits) * weights for nudge in NUDGE * np.eye(involved)])
        columns = np.broadcast_to(self.slots[:, None], slopes.shape).ravel()
        starts = np.arange(misfits.size + 1) * involved
        shape = misfits.size, len(numbers)
        return sparse.csr_array((slopes.ravel() / NUDGE, columns, starts), shape), (misfits * weights).ravel()


@dataclass(frozen=True, eq=False)
class Problem:
    terms: Sequence[Term]
    expected: Floats
    spreads: Floats
    """With `expected`: each number's prior."""

    def solved(self, numbers: Floats) -> Floats:
        """By Gauss-Newton steps, each halved until it gains."""
        cost = self._cost(numbers)
        for _ in range(MAX_STEPS):
            solve, slope = self._normal_equations(numbers)
            tried = (numbers - step / 2**halvings for step in [solve(slope)] for halvings in range(8))
            better, lower = next(((each, new) for each in tried if (new := self._cost(each)) < cost), (numbers, cost))
            numbers, cost, gain = better, lower, cost - lower
            if gain < LEAST_GAIN + 1e-4 * cost:
                break
        return numbers

    def covariance(self, numbers: Floats, figures: sparse.csr_array) -> Floats:
        """Of figures that have these slopes."""
        solve, _ = self._normal_equations(numbers)
        parts = (figures[start : start + SOLVED_AT_ONCE] for start in range(0, figures.shape[0], SOLVED_AT_ONCE))
        return np.hstack([figures @ solve(part.toarray().T) for part in parts])

    def _cost(self, numbers: Floats) -> float:
        return float((((numbers - self.expected) / self.spreads) ** 2).sum()) + sum(t.cost(numbers) for t in self.terms)

    def _normal_equations(self, numbers: Floats) -> tuple[Callable[[Floats], Floats], Floats]:
        curvature, slope = sparse.diags_array(self.spreads**-2), (numbers - self.expected) / self.spreads**2
        for slopes, misfits in (term.linearised(numbers) for term in self.terms):
            curvature, slope = curvature + slopes.T @ slopes, slope + slopes.T @ misfits
        # The numbers come with the most local first, which keeps the factors sparse without any reordering.
        return splu(curvature.tocsc(), "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve, slope
