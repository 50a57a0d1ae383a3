"""Least squares on arrays: the QR engine, aliasing and the criteria."""
