"""Time teachsel beside its peers, and print Markdown tables: python -m benchmarks [PART ...]"""

import sys
from importlib import import_module

from benchmarks.timing import HEADER
from teachsel import progress

USUAL_PARTS = ("clicks", "sliders", "searches", "shrinkage", "influence", "waits", "grading")
PARTS = (*USUAL_PARTS, "hub")  # The hub needs 12 GB of memory, so it runs only when named.

progress.listener.set(lambda text: None)
for part in sys.argv[1:] or USUAL_PARTS:
    if part not in PARTS:
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    print(f"\n## {part}\n\n{HEADER}")
    for row in import_module(f"benchmarks.{part}").measure():
        print(row, flush=True)
