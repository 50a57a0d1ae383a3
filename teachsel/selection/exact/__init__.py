"""The exact search for the best subsets."""
