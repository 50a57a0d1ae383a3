"""Tables in: the bundled data, users' files, and splits of rows."""
