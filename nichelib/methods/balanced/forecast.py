"""What a ceiling is expected to do, in numbers and in plain words."""

from dataclasses import dataclass

import pandas as pd

FEWEST_HITS = 120  #: with fewer validation hits, the error of CI is over ±0.1 one time in twenty
NO_CHANGE = 0.005  #: a smaller change in hits prints as 0%
LOSS_TOLERANCE = 0.02  #: a loss this near to `max_loss` is what stopped the weights


class TargetMissed(UserWarning):
    """`balanced` could not meet the `target_ci` that it was given, or could not check it."""


@dataclass(frozen=True, eq=False, repr=False)
class Forecast:
    """What `balanced` expects of its lists of `n`. Printed, it says so in a few sentences.

    Attributes:
        target_ci, max_loss: what it aimed at, and the share of the hits that it could give up.
        ci, base_ci: the CI with the ceiling, and without.
        ceiling: the lowest `target_ci` that it expects to meet, at every popularity.
        loss: the share of the base's hits that the ceiling gives up.
        niche_gain: the share by which it raises the base's hits on niche items.
        bands: for each tenth of the links, rarest first, its `due` and `expected` share of hits.
        validation_hits: how many hits the weights were checked on.
    """

    n: int
    target_ci: float
    max_loss: float
    ci: float
    base_ci: float
    ceiling: float
    loss: float
    niche_gain: float
    bands: pd.DataFrame
    validation_hits: int

    @property
    def reached(self) -> bool:
        """Whether it expects to meet its target, at every popularity."""
        can_aim = self.validation_hits >= FEWEST_HITS
        return self.target_ci == 1 or (can_aim and not self.shortfall())

    def shortfall(self) -> str:
        """Why the target is not met, or nothing if it is."""
        if self.ceiling <= self.target_ci:
            return ""
        is_at_limit = self.loss > self.max_loss - LOSS_TOLERANCE
        too_dear = f"would cost more than max_loss={self.max_loss:g}"
        reason = too_dear if is_at_limit else "is out of reach"
        if self.ci > self.target_ci:
            return f"A CI of {self.target_ci:g} {reason}."
        return (
            f"The rarest items get too few hits for a ceiling of {self.target_ci:g}, and enough "
            f"for one of {self.ceiling:.3g}: the rest {reason}."
        )

    def __repr__(self) -> str:
        if self.validation_hits < FEWEST_HITS:
            return (
                f"In lists of {self.n}, balanced cannot say what to expect: {self.validation_hits} "
                "validation hits are too few to aim with. The lists may be far from the target."
            )
        start = f"In lists of {self.n}, balanced expects a popularity bias (CI) of {self.ci:z.2f}"
        if max(abs(self.loss), abs(self.niche_gain)) < NO_CHANGE:
            return f"{start}, as with no ceiling. {self.shortfall()}".strip()
        return (
            f"{start}, against {self.base_ci:z.2f} with no ceiling. That brings about "
            f"{change(-self.loss)} hits in all, and {change(self.niche_gain)} on niche items. "
            f"{self.shortfall()}"
        ).strip()


def change(share: float) -> str:
    """A rise or a fall, in words.

    >>> change(0.5), change(-0.15)
    ('50% more', '15% fewer')
    """
    return f"{abs(share):.0%} {'more' if share > 0 else 'fewer'}"
