"""The examples in the reference page on methods run as written."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "book/reference/methods.md"


def test_a_kept_model_lists_for_new_customers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fill, keep = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.S)
    names = {}
    exec(keep, names)
    assert names["lists"].to_frame()["user"].value_counts().to_dict() == {
        "stranger": 10,
        "visitor": 10,
    }
    assert (eval(fill, names).items >= 0).sum() == 20
