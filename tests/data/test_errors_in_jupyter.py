import nbclient
import nbformat

from teachsel.paths import DATASETS


def test_a_student_sees_the_message_and_their_own_line_and_the_cell_still_fails():
    sources = [
        "import teachsel as ts\n\ndef mine():\n    return ts.load('basebal')\n\nmine()",
        "import traceback; traceback.print_last()",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbclient.execute(notebook, cwd=str(DATASETS.parent), allow_errors=True)

    (error,) = notebook.cells[0].outputs
    assert (error.output_type, error.ename) == ("error", "InputError")
    message, place = error.traceback
    assert message.endswith("There is no data set 'basebal'. Did you mean 'baseball'?")
    assert place == "In line 4 of your code: return ts.load('basebal')"
    assert "load.py" in "".join(output.text for output in notebook.cells[1].outputs)
