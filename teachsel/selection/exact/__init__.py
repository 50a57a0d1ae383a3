"""The exact search for the best subsets. Read `search` first, then `branch_and_bound`."""
