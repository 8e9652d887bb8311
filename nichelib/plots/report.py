"""One HTML page that needs no other file, with each table and figure beside it, fit for a paper."""

from base64 import b64encode
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Template
from matplotlib.figure import Figure

from nichelib.output import guarded, write_folder
from nichelib.plots import style
from nichelib.plots.tables import Formats, formatted, is_numeric, latex

TEMPLATE = Path(__file__).with_name("report.html")
ROWS, EXCERPT = 60, 12  # Of a table longer than the first, the page shows only the second.


class Report:
    """A page built from top to bottom. Every text is escaped, so ids cannot become markup."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.blocks: list[dict[str, Any]] = []
        self.files: dict[str, bytes] = {}

    def add(self, kind: str, text: str, **parts: Any) -> None:
        """Add a "heading", "text", "verdict" or "command"."""
        self.blocks.append({"kind": kind, "text": text, **parts})

    def figure(self, name: str, figure: Figure, caption: str) -> None:
        """Show a figure, and save it as `name`.png, .pdf and .svg."""
        for kind in ("png", "pdf", "svg"):
            self.files[f"{name}.{kind}"] = style.render(figure, kind)
            figure.set_layout_engine("none")  # The first file has laid it out for the others.
        picture = b64encode(self.files[f"{name}.png"]).decode()
        self.add("figure", caption, picture=picture, inches=figure.get_figwidth())

    def save(self, name: str, table: pd.DataFrame) -> None:
        """Save a table as `name`.csv."""
        self.files[f"{name}.csv"] = guarded(table).to_csv(index=False, lineterminator="\n").encode()

    def table(
        self,
        name: str,
        table: pd.DataFrame,
        caption: str,
        shown: pd.DataFrame | None = None,
        formats: Formats = None,
    ) -> None:
        """Save a table as `name`.csv. Show it, or a shorter form, and save that as `name`.tex."""
        self.save(name, table)
        shown = table if shown is None else shown
        if len(shown) > ROWS:
            caption += f" The first {EXCERPT} of {len(shown)} rows."
            shown = shown.head(EXCERPT)
        cells = formatted(shown, formats).rename(columns=lambda name: name.replace("_", " "))
        self.files[f"{name}.tex"] = latex(cells.reset_index(drop=True)).encode()
        # On a screen too narrow for each column's longest word, the rows become cards.
        words = [" ".join([head, *column]).split() for head, column in cells.items()]
        self.add(
            "table",
            caption,
            file=f"{name}.csv",
            head=list(cells),
            numeric=[is_numeric(column) for _, column in cells.items()],
            rows=cells.to_numpy().tolist(),
            letters=sum(max(map(len, column), default=0) + 2 for column in words),
        )

    def write(self, folder: Path, force: bool = False) -> Path:
        """Write the page and the other files, all or none. Returns the page's path."""
        template = Template(TEMPLATE.read_text("utf-8"), autoescape=True, trim_blocks=True)
        page = template.render(title=self.title, blocks=self.blocks)
        write_folder(folder, self.files | {"report.html": page.encode(errors="replace")}, force)
        return folder / "report.html"
