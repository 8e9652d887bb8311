"""Zeng et al.'s methods: an item scores by the users who have it, weighted by similarity (Eq. 1).

A is the users × items matrix of links, and k the users' degrees. Sums over users include the user
themself. The paper's forms need a users × users matrix, so each class computes a closed form that
does not, and its docstring shows that the two agree.
"""

import numpy as np
from scipy.sparse import csr_array

from nichelib.methods.base import Block, Method, parameter
from nichelib.methods.similarity import Similarity, power, through_users
from nichelib.ranker import Scores
from nichelib.ratings.matrix import Ratings, scale_rows


def example(method: Method) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For the docstrings below: A and k of four users and six items, and the method's scores."""
    train = Ratings.from_links(list("112223333444"), list("ababcadefbde"))
    scores = method.fit(train).scores(Block(train, np.arange(4)))
    return train.links.toarray(), train.degrees[:, None], scores


class SCFCosine(Method):
    """User-based collaborative filtering with the cosine between users (Eq. 2).

    >>> A, k, scores = example(SCFCosine())
    >>> s = A @ A.T / np.sqrt(k * k.T)  # Eq. 2
    >>> np.allclose(scores, s @ A)  # Eq. 1
    True
    """

    label, knob = "SCF-cosine", "discount"
    grid = (0, 0.4, 0.6, 0.75, 0.82, 0.87, 0.92, 0.97, 1.1)

    def learn(self, train: Ratings) -> None:
        self.similarity = Similarity(train.links, weights=power(train.degrees, -0.5)).store()

    def scores(self, block: Block) -> Scores:
        """(D A Aᵀ D) A = D A (Aᵀ D A), with D = diag(1 / √k)."""
        return self.similarity.after(scale_rows(block.links, power(block.profiles.degrees, -0.5)))


class SCFJaccard(Method):
    """User-based collaborative filtering with the Jaccard index between users (Eq. 3).

    >>> A, k, scores = example(SCFJaccard())
    >>> s = A @ A.T / (k + k.T - A @ A.T)  # Eq. 3
    >>> np.allclose(scores, s @ A)  # Eq. 1
    True
    """

    label, knob, grid = "SCF-Jaccard", "discount", SCFCosine.grid

    def learn(self, train: Ratings) -> None:
        self.holders, self.k = train.links.T.tocsr(), train.degrees.astype(np.float32)

    def scores(self, block: Block) -> Scores:
        def jaccard(common: csr_array, span: slice) -> np.ndarray:
            own = np.repeat(np.float32(block.profiles.degrees[span]), np.diff(common.indptr))
            return common.data / (own + self.k.take(common.indices) - common.data)

        return through_users(block.links, self.holders, self.holders, between=jaccard)


class Similar(Method):
    """p⁺, the share of the similar users' vote that an item wins (Eqs. 4, 6 and 8).

    >>> A, k, plus = example(Similar())
    >>> s = A @ A.T  # Eq. 4
    >>> s_hat = s / s.sum(axis=1, keepdims=True)  # Eq. 6
    >>> np.allclose(plus, s_hat @ A)  # Eq. 8
    True
    """

    def learn(self, train: Ratings) -> None:
        self.gram = Similarity(train.links).store()  # Aᵀ A

    def total(self, block: Block) -> np.ndarray:
        """Σ_j s_ij: the sum of the popularities of user i's items."""
        return (block.links @ self.train.popularity.astype(float))[:, None]

    def scores(self, block: Block) -> Scores:
        votes = self.gram.after(block.links)  # Σ_j s_ij a_jα = A (Aᵀ A)
        votes *= power(self.total(block), -1)
        return votes


class Opposed(Method):
    """p⁻, the share of the dissimilar users' vote that an item wins (Eqs. 5, 7 and 9).

    >>> A, k, minus = example(Opposed())
    >>> d = (A[:, None] != A).sum(axis=2)  # Eq. 5
    >>> d_hat = d / d.sum(axis=1, keepdims=True)  # Eq. 7
    >>> np.allclose(minus, d_hat @ A, atol=1e-6)  # Eq. 9
    True
    """

    def learn(self, train: Ratings) -> None:
        self.plus = self.use(Similar())
        self.heavy = (train.links.T @ train.degrees.astype(float)).astype(np.float32)

    def scores(self, block: Block) -> Scores:
        """As d_ij = k_i + k_j − 2 s_ij, each sum over j has three terms."""
        train, k, s = self.train, block.profiles.degrees[:, None], self.plus.total(block)
        votes = block.of(self.plus) * np.float32(-2 * s)  # Σ_j −2 s_ij a_jα
        votes += np.float32(k) * np.float32(train.popularity)  # Σ_j k_i a_jα
        votes += self.heavy  # Σ_j k_j a_jα
        votes *= power(train.shape[0] * k + train.n_links - 2 * s, -1)  # over Σ_j d_ij
        return votes


class Dissimilar(Method):
    """Votes from similar users, plus λ times the votes from dissimilar users (Eq. 10).

    >>> plus, minus = example(Similar())[2], example(Opposed())[2]
    >>> np.allclose(example(Dissimilar(lam=-0.5))[2], plus - 0.5 * minus)  # Eq. 10
    True
    """

    label, knob = "Dissimilar users", "lam"
    grid = (0, -0.6, -0.8, -0.9, -1, -1.1, -1.25, -1.5, -2, -3, -5, -10)

    lam: float = parameter(-0.9, "λ, the weight of dissimilar users", -1000, 1000)

    def learn(self, train: Ratings) -> None:
        self.plus, self.minus = self.use(Similar()), self.use(Opposed())

    def scores(self, block: Block) -> Scores:
        score = np.float32(self.lam) * block.of(self.minus)
        score += block.of(self.plus)
        return score
