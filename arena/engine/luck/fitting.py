"""How much of each luck term to take away, learnt from other deals than those that it judges."""

import numpy as np

from arena.engine.luck.terms import AIVAT, ALL_IN, EQUITY, PUBLISHED, Floats

FOLDS = 5
UNSEEN_SWINGS = 2  # of a whole stack: assumed, so that a quiet start is not trusted too far


class Fit:
    """Ridge regressions of results on terms, several side by side, as runs of deals come in.

    Only sums of products are kept, so memory does not grow with the deals.
    """

    def __init__(self, from_aivat: bool = False) -> None:
        """`from_aivat` starts heads-up fits from AIVAT's own sum, which few deals cannot teach."""
        self._from_aivat = from_aivat
        self._products = np.zeros(())  # [results, n, n], of the terms, result, one and result²

    def luck(self, results: Floats, terms: Floats, folds: int = FOLDS) -> Floats:
        """Return luck [results, deals], from own and rivals' terms [results, 2, terms, deals].

        A deal is judged by the earlier runs, and by the other folds of its own.
        """
        count, sides, size, deals = terms.shape
        at_face_value = terms[:, 0, ALL_IN] + terms[:, 0, EQUITY]
        if self._from_aivat and count == 1 and size > max(AIVAT):
            signs = np.where(terms[0, :, PUBLISHED:].any(axis=(1, 2)), [1, -1], 0)  # of publishers
            at_face_value = signs @ terms[:, :, AIVAT].sum(axis=2) / max(abs(signs).sum(), 1)
        rows = np.zeros((count, sides * size + 3, deals + -deals % folds))
        rows[:, :-3, :deals] = terms.reshape(count, -1, deals)
        rows[:, -3, :deals] = results - at_face_value
        rows[:, -2, :deals] = 1
        rows[:, -1] = rows[:, -3] ** 2
        by_fold = rows.reshape(count, rows.shape[1], folds, -1).swapaxes(1, 2)
        products = by_fold @ by_fold.swapaxes(2, 3)
        if self._products.shape != products[:, 0].shape:  # the first run, or another release's
            self._products = np.zeros_like(products[:, 0])
        self._products += products.sum(axis=1)
        coefficients = _ridge(self._products[:, None] - products)
        fitted = coefficients.swapaxes(2, 3) @ by_fold[:, :, :-3]
        luck: Floats = at_face_value + fitted.reshape(count, -1)[:, :deals]
        return luck


def _ridge(products: Floats) -> Floats:
    """Fit coefficients [..., terms, 1]. The larger the swings, the more deals move one.

    Swings are weighted by their size. Where most deals cancel, the plain variance is tiny, and one
    big pot would set a coefficient that wrecks the next.
    """
    deals, sums = np.maximum(products[..., -2:-1, -2:-1], 1), products[..., :-2, -2:-1]
    centred = products[..., :-2, :-2] - sums * sums.swapaxes(-1, -2) / deals
    squared_swing = products[..., -1:, -1:] / (products[..., -3:-2, -3:-2] + 1e-12)
    penalty = squared_swing / 2 + UNSEEN_SWINGS / deals
    between_terms = centred[..., :-1, :-1] + penalty * np.eye(products.shape[-1] - 3)
    return np.linalg.solve(between_terms, centred[..., :-1, -1:]).astype(np.float64)
