"""From a formula and a table to rows, columns and terms."""
