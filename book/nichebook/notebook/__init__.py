"""What a page of the book shows. Each output reads the same in the book and in JupyterLab.

Pages say `from nichebook import notebook as nb`, which also makes the book's style the default
for their own figures.
"""

import matplotlib.style

from nichebook.notebook.figures import figure, points, slider
from nichebook.notebook.origin import load, name, source, table
from nichebook.notebook.output import say
from nichebook.notebook.tables import Link, show
from nichebook.notebook.verdicts import claims, conclusions
from nichelib.plots.style import SHEET
from nichelib.plots.tables import spread

matplotlib.style.use(SHEET)

__all__ = [
    "Link",
    "claims",
    "conclusions",
    "figure",
    "load",
    "name",
    "points",
    "say",
    "show",
    "slider",
    "source",
    "spread",
    "table",
]
