"""Choosing among terms: stepwise searches and best subsets."""
