"""From a file or a frame to typed columns. Start at `reading.read_table`.

`grid` opens a file as rows, and `layout` and `summaries` find its header and data. `columns`
decides what each column holds, with `periods` and `stand_ins`. `cells` reads a whole column, and
`parsing` one cell. `schema` keeps those decisions for later rows, and `writing` saves a table.
"""
