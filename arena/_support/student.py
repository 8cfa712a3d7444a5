"""Student's t, which turns a standard error into a 95% margin."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit


def errors_in_a_margin(samples: ArrayLike) -> NDArray[np.float64]:
    """Return how many standard errors make a 95% margin. It is NaN for a single sample."""
    quantile: NDArray[np.float64] = stdtrit(np.subtract(samples, 1), 0.975)
    return quantile
