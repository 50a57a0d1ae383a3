"""From a formula and a table to rows, columns and terms.

parse          reads the text of a formula, with the next two
placeholders   takes column names out of the formula, so that they are never code
operators      has formulaic expand *, :, - and the rest, and refuses arithmetic outside I()
formula        is the result: a response and terms, each made of factors
expression     computes a factor such as log(x), with the functions in `functions`
factors        reads each factor's values from a table, alike for fitted and new rows
complete_rows  drops the rows that lack a value
matrix         has formulaic turn categories and interactions into columns, and names them
design         fixes the rows, and hands the matrix to the least-squares engine
"""
