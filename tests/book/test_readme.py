"""The README repeats the front page's findings, and its example must run."""

import re
from pathlib import Path

from nichebook.comparison import headline
from nichebook.front import page

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
PROSE = " ".join(README.split())


def test_the_findings_are_the_front_pages():
    for what, finding in page.findings().items():
        assert f"- **{what}.** {finding}" in PROSE
    assert f"![{headline.ALT}]" in PROSE


def test_the_example_runs():
    shown = []
    exec(re.search(r"```python\n(.*?)```", README, re.S)[1], {"print": shown.append})
    forecast, lists, means = shown
    assert forecast.loss < 0.16 and "niche items" in str(forecast)
    assert lists["rank"].tolist() == [1, 2, 3, 4, 5]
    assert means.loc["balanced", "ci"] < means.loc["popular", "ci"]
