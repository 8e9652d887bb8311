"""EASE (Steck 2019): ridge regression of each item on all the others, in closed form."""

import numpy as np
from scipy.sparse import csr_array

from nichelib._engine.products import Panels
from nichelib._engine.resources import in_blocks, require_memory
from nichelib.errors import NichelibError
from nichelib.methods.base import Block, Method, parameter
from nichelib.methods.similarity import Similarity
from nichelib.ranker import Scores
from nichelib.ratings import Ratings


def inverse_gram(x: csr_array, l2: float | np.ndarray) -> np.ndarray:
    """P = (XᵀX + diag(l2))⁻¹, by Cholesky, in float32."""
    from scipy.linalg.lapack import spotrf, spotri

    size = x.shape[1]
    instead = "Use rp3beta, which is sparse. For a method that has a base, add base=rp3beta."
    require_memory(8.0 * size**2, f"EASE on {size:,} items", instead)
    gram, product = np.empty((size, size), np.float32), Similarity(x)

    def fill(span: slice) -> None:
        gram[span] = product.rows(span)

    def mirror(span: slice) -> None:
        gram[span, span.stop :] = gram[span.stop :, span].T
        gram[span, span] = np.tril(gram[span, span]) + np.tril(gram[span, span], -1).T

    in_blocks(fill, size, size, "Co-occurrences")
    gram[np.diag_indices(size)] += l2
    # LAPACK wants columns first: it works in place on the transpose, and fills one triangle.
    if spotrf(gram.T, overwrite_a=True, clean=False)[1] or spotri(gram.T, overwrite_c=True)[1]:
        raise NichelibError("l2 is too small for these ratings in float32. Raise it.")
    in_blocks(mirror, size, size, "Inverse")
    return gram


def ease_weights(x: csr_array, l2: float | np.ndarray) -> Panels:
    """B = −P / diag(P), with a zero diagonal."""
    weights = inverse_gram(x, l2)
    weights /= -weights.diagonal().copy()
    np.fill_diagonal(weights, 0)
    return Panels.of(weights)


class EASE(Method):
    """A linear model that predicts each item from the rest of the profile."""

    knob = "discount"
    grid = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1)

    l2: float = parameter(500.0, "ridge penalty", 1e-3, 1e12)

    def learn(self, train: Ratings) -> None:
        self.weights = ease_weights(train.links, self.l2)

    def scores(self, block: Block) -> Scores:
        return self.weights.after(block.links)
