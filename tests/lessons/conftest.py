# These run inside each lesson's kernel, where the notebook's variables exist.
collect_ignore = ["claims"]
