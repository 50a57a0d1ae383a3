"""Where the bundled data and notebooks are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parent

DATASETS = _ROOT / "datasets"
NOTEBOOKS = _ROOT / "notebooks"
