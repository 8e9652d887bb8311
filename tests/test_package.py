"""The package's shape: what it loads, and which way its imports run."""

import ast
import graphlib
import subprocess
import sys

import nichelib
from nichelib.files import PACKAGE

LAYERS = [
    "ratings",
    "splits",
    "ranker",
    "cache",
    "records",
    "metrics",
    "methods",
    "trial",
    "tuning",
    "experiments",
    "studies",
    "plots",
    "comparison",
    "cli",
]
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in MODULES else node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_one_way_without_cycles():
    graph = {name: set(imports(path)) & MODULES.keys() for name, path in MODULES.items()}
    graphlib.TopologicalSorter(graph).prepare()

    def layer(module):
        part = module.split(".")[1]
        return LAYERS.index(part) if part in LAYERS else -1

    pairs = [(a, b) for a in graph for b in graph[a] if "nichelib" not in (a, b)]
    assert [(a, b) for a, b in pairs if layer(a) < layer(b)] == []


def test_importing_loads_neither_the_plotting_stack_nor_the_compiler():
    names = ", ".join({*nichelib.__all__} - {"compare", "Comparison"})  # These draw figures.
    code = f"import sys; from nichelib import {names}; "
    code += "print({'matplotlib', 'numba', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
