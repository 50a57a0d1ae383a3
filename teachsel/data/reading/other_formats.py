"""Files that are neither text tables nor workbooks: read them with pandas, or say what they are."""

import io
from functools import partial

import pandas as pd

from teachsel.data.reading.files import File
from teachsel.errors import InputError

_PANDAS_READERS = {
    ".dta": pd.read_stata,
    ".sas7bdat": partial(pd.read_sas, format="sas7bdat", encoding="infer"),
    ".xpt": partial(pd.read_sas, format="xport", encoding="latin-1"),
    ".parquet": pd.read_parquet,
    ".feather": pd.read_feather,
}
FORMATS = {
    ".dta": "a Stata file",
    **dict.fromkeys([".sas7bdat", ".xpt"], "a SAS file"),
    ".parquet": "a Parquet file",
    ".feather": "a Feather file",
    **dict.fromkeys([".sav", ".zsav", ".por"], "an SPSS file"),
    **dict.fromkeys([".rds", ".rda", ".rdata"], "an R data file"),
    **dict.fromkeys([".mtw", ".mwx", ".mpx"], "a Minitab file"),
    **dict.fromkeys([".doc", ".docx"], "a Word document"),
    **dict.fromkeys([".pkl", ".pickle"], "a Python pickle"),
    **dict.fromkeys([".json", ".jsonl"], "a JSON file"),
    ".jmp": "a JMP file",
    ".mat": "a MATLAB file",
    ".numbers": "an Apple Numbers file",
    ".pdf": "a PDF document",
    ".ipynb": "a notebook",
}


def read_other_format(file: File) -> pd.DataFrame:
    kind = FORMATS[file.suffix]
    advice = "Open it in the program that made it, and save the table as CSV."
    if file.suffix not in _PANDAS_READERS:
        raise InputError(f"{file.name} is {kind}, which ts.read can't read. {advice}")
    try:
        return _PANDAS_READERS[file.suffix](io.BytesIO(file.raw))
    except ImportError:
        raise InputError(f"To read {kind}, first run: %pip install pyarrow") from None
    except Exception as error:  # Each reader fails in its own way on a damaged file.
        raise InputError(f"{file.name} can't be read as {kind}. {advice}") from error
