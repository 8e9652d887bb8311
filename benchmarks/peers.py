"""The peer libraries' side of each task. It runs in their environments, without nichelib.

Each function takes the training links as CSR, does untimed preparation, and returns two
functions: the work to time, and one that turns its result into lists (users × places).
"""

import os
import sys
from functools import partial

import numpy as np
import pandas as pd
import scipy.sparse as sp
from timing import PENALTIES, best_time


def top_of(scores, n):
    """Lists from a sparse matrix of each user's top scores."""
    entries = scores.tocoo()
    keep = entries.data > 0
    rows, items, values = entries.row[keep], entries.col[keep], entries.data[keep]
    order = np.lexsort((items, -values, rows))
    place = np.arange(len(rows)) - np.searchsorted(rows[order], rows[order])
    lists = np.full((scores.shape[0], n), -1)
    lists[rows[order], place] = items[order]
    return lists


def similaripy(task, train, n, **_):
    import similaripy as sim

    quiet = {"verbose": False, "format_output": "csr"}

    def items():
        # k counts the item itself under the cosine, where it is always nearest.
        if task == "item-knn":
            nearest = sim.cosine(train.T, k=21, **quiet)
        else:
            itself = sp.identity(train.shape[1], format="csr")
            nearest = sim.rp3beta(train.T, alpha=1, beta=0.5, k=200, filter_cols=itself, **quiet)
        return sim.dot_product(train, nearest, k=n, filter_cols=train, **quiet)

    def users():
        found = []
        for start in range(0, train.shape[0], 8192):  # it reserves rows × k entries
            block = train[start : start + 8192]
            similar = sim.cosine(block, train.T, k=train.shape[0], **quiet)
            found.append(sim.dot_product(similar, train, k=n, filter_cols=block, **quiet))
        return sp.vstack(found)

    return users if task == "scf-cosine" else items, partial(top_of, n=n)


def implicit(task, train, n, **_):
    from implicit.nearest_neighbours import CosineRecommender

    links = train.astype(float)

    def work():
        model = CosineRecommender(K=21)
        model.fit(links, show_progress=False)
        return model.recommend(np.arange(links.shape[0]), links, N=n)

    return work, lambda found: np.where(found[1] > 0, found[0], -1)


def irspack(task, train, n, test, lists, rest, validation):
    import irspack
    from irspack.utils._util_cpp import retrieve_recommend_from_score_f32 as retrieve

    links = train.astype(float)
    if task == "metrics":
        evaluator = irspack.Evaluator(test.astype(float), cutoff=n)
        scores = sp.csr_matrix(
            (np.tile(np.arange(n, 0, -1.0), len(lists))[lists.ravel() >= 0], entries(lists)),
            shape=train.shape,
        )

        class Given(irspack.recommenders.BaseRecommender):
            def _learn(self):
                pass

            def get_score(self, rows):
                return scores[rows].toarray()

        given = Given(links)
        return lambda: evaluator.get_score(given), lambda got: [got["precision"], got["ndcg"]]

    def best_penalty():
        evaluator = irspack.Evaluator(validation.astype(float), cutoff=n, n_threads=os.cpu_count())
        fits = (irspack.DenseSLIMRecommender(rest, reg=l2).learn() for l2 in PENALTIES)
        return PENALTIES[np.argmax([evaluator.get_score(fit)["precision"] for fit in fits])]

    def work():
        if task in ("ease", "tuning"):
            l2 = best_penalty() if task == "tuning" else 500
            model = irspack.DenseSLIMRecommender(links, reg=l2).learn()
        else:
            model = irspack.CosineUserKNNRecommender(links, top_k=links.shape[0]).learn()
        found = []
        for start in range(0, links.shape[0], 1024):
            block = model.get_score_remove_seen_block(start, min(start + 1024, links.shape[0]))
            found += retrieve(block.astype(np.float32), [], n, os.cpu_count())
        return found

    return work, lambda found: [([i for i, _ in row] + [-1] * n)[:n] for row in found]


def entries(lists):
    """The user and the item of each filled place."""
    return np.nonzero(lists >= 0)[0], lists[lists >= 0]


def rectools(task, train, n, test, lists, rest, validation):
    from rectools import metrics
    from rectools.dataset import Dataset
    from rectools.models import EASEModel

    def frame(users, items, **more):
        return pd.DataFrame({"user_id": users, "item_id": items, **more})

    if task == "metrics":
        given = frame(*entries(lists), rank=np.nonzero(lists >= 0)[1] + 1)
        wanted = {
            "precision": metrics.Precision(n),
            "ndcg": metrics.NDCG(n, divide_by_achievable=True),
            "coverage": metrics.CatalogCoverage(n),
        }
        held, items = frame(*test.nonzero()), np.arange(train.shape[1])
        work = partial(metrics.calc_metrics, wanted, given, held, catalog=items)
        return work, lambda got: [got["precision"], got["ndcg"]]

    links = frame(*train.nonzero(), weight=1.0, datetime=pd.Timestamp(0))
    if task == "experiment":
        return rectools_experiment(Dataset.construct(links), n)
    data, users = Dataset.construct(links), links["user_id"].unique()

    def as_lists(found):
        lists = np.full((train.shape[0], n), -1)
        lists[found["user_id"], found["rank"] - 1] = found["item_id"]
        return lists

    def ease_lists(l2, data, users):
        model = EASEModel(l2).fit(data)
        # It scores with the rows of B, where EASE takes the columns. The work is the same.
        model.weight = np.ascontiguousarray(model.weight.T)
        return model.recommend(users, data, n, True)

    if task == "ease":
        return partial(ease_lists, 500, data, users), as_lists
    earlier = Dataset.construct(frame(*rest.nonzero(), weight=1.0, datetime=pd.Timestamp(0)))
    held = frame(*validation.nonzero())
    held = held[held["user_id"].isin(rest.nonzero()[0])]

    def tuning():
        tried = (ease_lists(l2, earlier, held["user_id"].unique()) for l2 in PENALTIES)
        precision = [metrics.Precision(n).calc(found, held) for found in tried]
        return ease_lists(PENALTIES[np.argmax(precision)], data, users)

    return tuning, as_lists


def rectools_experiment(data, n):
    """Five random splits of three models. The result is each one's mean precision and nDCG."""
    from implicit.nearest_neighbours import CosineRecommender
    from rectools import metrics, models
    from rectools.model_selection import RandomSplitter, cross_validate

    class EASE(models.EASEModel):
        def _fit(self, dataset):
            super()._fit(dataset)
            self.weight = np.ascontiguousarray(self.weight.T)  # as in `rectools` above

    def work():
        contenders = {
            "item-knn": models.ImplicitItemKNNWrapperModel(CosineRecommender(K=21)),
            "ease": EASE(500),
            "popular": models.PopularModel(),
        }
        wanted = {
            "precision": metrics.Precision(n),
            "ndcg": metrics.NDCG(n, divide_by_achievable=True),
            "coverage": metrics.CatalogCoverage(n),
        }
        splitter = RandomSplitter(0.1, n_splits=5, random_state=0)
        return cross_validate(data, splitter, wanted, contenders, n, filter_viewed=True)

    def means(got):
        rows = pd.DataFrame(got["metrics"]).groupby("model", sort=False)
        return rows[["precision", "ndcg"]].mean().to_numpy().ravel()

    return work, means


if __name__ == "__main__":
    from importlib.metadata import version

    peer, task, n, folder = sys.argv[1:]
    names = "train", "test", "rest", "validation"
    given = {name: sp.csr_matrix(sp.load_npz(f"{folder}/{name}.npz")) for name in names}
    work, convert = globals()[peer](task, n=int(n), lists=np.load(f"{folder}/lists.npy"), **given)
    seconds, result = best_time(work)
    np.savez(f"{folder}/peer.npz", seconds=seconds, result=convert(result), version=version(peer))
