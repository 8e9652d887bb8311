"""From a file or a table to `Ratings`. Start with `loading`.

`formats` turns bytes into rows, and `table` turns those into columns. `roles` says which column
is which, or `wide` takes a users × items table apart. `links` reads the cells, with `values` and
`times`. `items` does the same for titles and exclusions. Whatever is not plain raises a question,
and `questions` gathers them into one error.
"""
