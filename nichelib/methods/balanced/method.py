"""`Balanced`: a base's chances of a hit, times the weights of a ceiling."""

import logging
import warnings
from dataclasses import field

import numpy as np
import pandas as pd

from nichelib.errors import check_type
from nichelib.methods.balanced.ceiling import BANDS, Ceiling
from nichelib.methods.balanced.chances import Chances, TwoFits
from nichelib.methods.balanced.forecast import Forecast, TargetMissed
from nichelib.methods.base import Block, Method, parameter, require_ready
from nichelib.methods.blend import Blend
from nichelib.methods.validation import check_split, split_parameter
from nichelib.metrics.ceilings import lowest_ceiling
from nichelib.ranker import Scores
from nichelib.ratings.matrix import Ratings, scale_columns

TARGET_CI = 0.25  #: the aim if none is given; on MovieLens it costs about a tenth of the hits
MAX_LOSS = 0.15  #: the share of the hits that this aim may cost; on sparse data it would cost most

logger = logging.getLogger("nichelib")


class Weighted(Method):
    """Chances × weights, for one length of list."""

    def __init__(self, chances: Chances, weights: np.ndarray, forecast: Forecast) -> None:
        self.chances, self.weights, self.forecast = chances, weights.astype(np.float32), forecast
        self.train, self.personal = chances.train, chances.shortlister.method.personal

    def width(self) -> int:
        return max(super().width(), self.chances.shortlister.method.width())

    def scores(self, block: Block) -> Scores:
        return scale_columns(block.of(self.chances), self.weights)


class Balanced(Method):
    """Another method's scores, weighted so that rare items get their share of the hits.

    With no `target_ci`, it aims at 0.25 but gives up at most 15% of the hits. A target that is
    given is held at any cost, unless `max_loss` is given too.

    >>> import nichelib as nl
    >>> model = nl.method("balanced", base="ease").fit(nl.load("sample"))
    >>> forecast = model.forecast(n=20)
    >>> forecast.ci < forecast.base_ci, round(forecast.loss, 2) <= 0.15
    (True, True)
    """

    knob, grid = "target_ci", (1, 0.4, 0.25, 0.1, 0, -0.15)

    target_ci: float | None = parameter(
        None, "ceiling on the hits' popularity bias; 1 is none. If left out, it aims at 0.25", -1, 1
    )
    n: int = parameter(20, "length of the lists that the fitted model's attributes describe", 1)
    split: str = split_parameter()
    base: Method = field(default=Blend(), metadata={"about": "the method that scores the items"})
    max_loss: float | None = parameter(
        None, "most of the hits to give up. If left out, 0.15, or any with a target_ci", 0, 1
    )

    def __post_init__(self) -> None:
        check_type("The base", self.base, Method, "Make one with nichelib.method.")
        check_split(self.split)

    def learn(self, train: Ratings) -> None:
        self.fits = self.use(TwoFits(self.base, self.split))
        self.personal = self.fits.final.personal
        self.by_length: dict[int, Weighted] = {}

    def for_length(self, n: int) -> Weighted:
        """The first call for a length finds its weights, and says what to expect of them."""
        require_ready([self], n)
        if n not in self.by_length:
            self.by_length[n] = self.weighted(n)
            forecast = self.by_length[n].forecast
            if forecast.reached or self.target_ci is None:
                logger.info("%s", forecast)
            else:
                warnings.warn(str(forecast), TargetMissed, stacklevel=2)
        return self.by_length[n]

    def limits(self) -> tuple[float, float]:
        """The CI to aim at, and the share of the hits that it may cost."""
        if self.target_ci is None:
            return TARGET_CI, MAX_LOSS if self.max_loss is None else self.max_loss
        return self.target_ci, 1 if self.max_loss is None else self.max_loss

    def weighted(self, n: int) -> Weighted:
        """The weights for lists of `n`, with their forecast."""
        target_ci, max_loss = self.limits()
        first, final = self.fits.chances(n)
        ceiling = Ceiling(first, final, self.fits.validation.links)
        can_aim = final.regression.has_learnt  # With next to no hits, weights would be at random.
        log_weights = ceiling.log_weights(target_ci, max_loss) if can_aim else np.zeros(BANDS)

        free, found = ceiling.outcome(np.zeros(BANDS)), ceiling.outcome(log_weights)
        shares = {"due": ceiling.due(target_ci), "expected": found.by_band / found.hits}
        curve = ceiling.edges, np.r_[0, shares["expected"].cumsum()]
        bands = pd.DataFrame(shares, pd.RangeIndex(1, BANDS + 1, name="band"))
        niche_gain = found.niche_hits / free.niche_hits - 1 if free.niche_hits else 0
        forecast = Forecast(
            n=n,
            target_ci=target_ci,
            max_loss=max_loss,
            ci=found.ci,
            base_ci=free.ci,
            ceiling=lowest_ceiling(found.ci, curve, found.real_hits),
            loss=1 - found.hits / free.hits,
            niche_gain=niche_gain,
            bands=bands,
            validation_hits=found.real_hits,
        )
        return Weighted(final, ceiling.weights(ceiling.final, log_weights), forecast)

    def scores(self, block: Block) -> Scores:
        return self.for_length(self.n).scores(block)

    def forecast(self, n: int | None = None) -> Forecast:
        """What to expect of lists of `n`: the CI, the hits given up and the niche hits gained."""
        return self.for_length(self.n if n is None else n).forecast

    @property
    def weights(self) -> np.ndarray:
        """For each item, what a hit on it is worth."""
        return self.for_length(self.n).weights

    @property
    def reached(self) -> bool:
        """`forecast().reached`."""
        return self.forecast().reached

    @property
    def expected_ci(self) -> float:
        """`forecast().ci`."""
        return self.forecast().ci

    @property
    def bands(self) -> pd.DataFrame:
        """`forecast().bands`."""
        return self.forecast().bands
