"""The book's own studies. `nichelib.table` finds them through this module's entry point."""

from nichebook import ablation, one_idea, zeng_readings, zh_studies
from nichebook.comparison import experiments as comparison
from nichebook.front import viewers
from nichebook.lasting import ceiling
from nichebook.readings import clues
from nichebook.readings import experiments as readings
from nichebook.scorecard import bootstrap

MODULES = (
    ablation,
    one_idea,
    zeng_readings,
    comparison,
    readings,
    clues,
    bootstrap,
    zh_studies,
    viewers,
    ceiling,
)
