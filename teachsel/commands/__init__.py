"""The `teachsel` command."""
