"""`nichelib.compare`.

`run` sets a comparison up, and `curves` takes each method to the edge of the ceiling. `evidence`
has the tests, `findings` the tables, and `advice` the choice. `words` and `report` tell of them.
"""
