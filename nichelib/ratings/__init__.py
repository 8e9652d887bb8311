"""From a file, a table or a named set to `Ratings`."""

from nichelib.ratings.generator import generate
from nichelib.ratings.matrix import Ratings
from nichelib.ratings.named import stand_in
from nichelib.ratings.reading.items import read_ids, read_titles
from nichelib.ratings.reading.loading import load

__all__ = ["Ratings", "generate", "load", "read_ids", "read_titles", "stand_in"]
