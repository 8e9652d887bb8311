"""`nichelib reproduce`: one paper's tables and figures, on its own data or on yours."""

from argparse import Namespace
from typing import Any

import pandas as pd

from nichelib.cli.captions import COLUMNS, ZENG, ZHANG_HURLEY, Caption
from nichelib.cli.output import say
from nichelib.cli.reading import ratings, reading
from nichelib.errors import NichelibError, check_number
from nichelib.output import require_free
from nichelib.plots import style, zeng, zhang_hurley
from nichelib.plots.report import Report
from nichelib.plots.tables import formatted, p_values
from nichelib.ratings.named import STAND_INS
from nichelib.ratings.reading.options import Options
from nichelib.studies import table
from nichelib.studies.zeng import DATASETS
from nichelib.studies.zhang_hurley.experiments import SETTINGS

#: The settings that options can change. Zeng et al. use three lengths, so any one is a change.
ZENG_SETTINGS = {"n": None, "fraction": 0.2, "splits": 10}
PAPERS: dict[str, tuple[str, Any, dict[str, Caption], tuple[str, ...], dict[str, Any]]] = {
    "zhang-hurley": ("Zhang and Hurley (2010)", zhang_hurley, ZHANG_HURLEY, ("ml-1m",), SETTINGS),
    "zeng": ("Zeng et al. (2010)", zeng, ZENG, DATASETS, ZENG_SETTINGS),
}


def run(arguments: Namespace) -> None:
    """Compute the paper's studies, or take the records of a named set that cannot be had."""
    title, plots, words, own, settings = PAPERS[arguments.paper]
    require_free(arguments.out, folder=True, force=arguments.force)
    changed, datasets = departures(arguments, settings), chosen(arguments, own)
    origins: dict[tuple[str, str], str] = {}

    def get(name: str, data: Any, **parameters: Any) -> pd.DataFrame:
        study, dataset = name.partition(".")[0], getattr(data, "name", data)
        if (dataset, study) not in origins:
            say(f"{study} on {dataset}")
        found = table(name, data, **parameters)
        origins[dataset, study] = found.attrs["origin"]
        return found

    exhibits = plots.everything(get, datasets, **changed)
    names = [getattr(data, "name", data) for data in datasets]
    report = Report(f"{title} on {', '.join(map(style.dataset_label, names))}")
    for data in datasets:
        if not isinstance(data, str):
            report.add("text", f"{data}.")
    if recorded := sorted({name for (name, _), origin in origins.items() if origin != "computed"}):
        notice = (
            f"The results on {', '.join(recorded)} are recorded ones, and were not computed here: "
            f"the ratings could not be had. To get them, run: nichelib data {' '.join(recorded)}"
        )
        report.add("verdict", notice)
        say(notice)
    if set(names) & set(STAND_INS):
        report.add(
            "text",
            "The netflix and amazon sets are stand-ins, drawn to the shapes of the paper's "
            "samples. They can test its claims, but not its numbers.",
        )
    if changed:
        listed = ", ".join(f"{name} = {value}" for name, value in changed.items())
        report.add("text", f"This run departs from the paper's settings: {listed}.")
    report.add("text", "Over several splits, a cell gives the mean ± the standard deviation.")
    published = any(column.endswith("_published") for column in exhibits["table-2"])
    for name, exhibit in exhibits.items():
        caption = words[name]
        report.add("heading", caption.heading)
        text = caption.text + caption.published * published
        if isinstance(exhibit, pd.DataFrame):
            report.table(name, exhibit, text, readable(exhibit, caption.columns.split()))
        else:
            report.figure(name, exhibit, text)
    say(f"wrote {report.write(arguments.out, arguments.force)}, with its tables and figures")


def departures(arguments: Namespace, settings: dict[str, Any]) -> dict[str, Any]:
    """The parameters that were given, and are not the paper's."""
    given = {name: getattr(arguments, name) for name in ("n", "k", "fraction", "splits")}
    given = {
        name: value for name, value in given.items() if value not in (None, settings.get(name))
    }
    if given.keys() - settings.keys():
        raise NichelibError("This paper's methods have no neighbours to count. Leave out -k.")
    check_number("--fraction", given.get("fraction", 0), 0, 1)
    return given


def chosen(arguments: Namespace, own: tuple[str, ...]) -> list[Any]:
    """The data sets: by name if they are the paper's own, and otherwise loaded."""
    plain = reading(arguments) == Options() and arguments.titles in (None, True)
    if arguments.data is None and not plain:
        raise NichelibError("The options for reading need DATA. Give it, or leave them out.")
    if arguments.data is None:
        return list(own)
    return [arguments.data if arguments.data in own and plain else ratings(arguments)]


def readable(exhibit: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """These columns, or else all, as text under plain headings, less labels that never vary."""
    if "p_holm" in exhibit:
        exhibit = exhibit.assign(p_holm=p_values(exhibit["p_holm"]))
    cells = formatted(exhibit)
    cells = cells[columns or list(cells)]
    same = [name for name in ("dataset", "reading") if name in cells and cells[name].nunique() == 1]
    for name in cells.columns.intersection(["against", "model"]):
        cells[name] = cells[name].map(style.label)
    return cells.drop(columns=same).rename(
        columns=lambda name: COLUMNS.get(name) or style.metric_label(name)
    )
