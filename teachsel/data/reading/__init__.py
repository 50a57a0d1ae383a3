"""The steps of `ts.read`: a file, its cells, its names, its typed columns, its observations."""
