"""Teach regression model selection in Jupyter.

>>> import teachsel as ts
>>> ts.best_subsets("WP ~ .", ts.load("baseball")).best("bic").terms
('RD', 'Playoffs')
"""

import lazy_loader

# __init__.pyi lists the public names, for editors and for this line. Each is imported on first use,
# so that the command line and a fresh kernel start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
