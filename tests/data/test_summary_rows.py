"""Totals, means and notes are left out, and observations that resemble them are not."""

import numpy as np
import pandas as pd
import pytest

import teachsel as ts

TEAMS = ts.load("teams").loc[2024].reset_index()[["team", "R", "H", "HR", "BB", "OBP", "ERA"]]
HEADER, *LINES = TEAMS.to_csv(index=False).splitlines()
COUNTS = ["R", "H", "HR", "BB"]


def summary(label, statistic, rows=TEAMS):
    counts = rows[COUNTS].agg(statistic).round().astype(int)
    rates = rows[["OBP", "ERA"]].agg("mean" if statistic == "sum" else statistic)
    return ",".join([label, *map(str, counts), f"{rates.OBP:.3f}", f"{rates.ERA:.2f}"])


LAYOUTS = {
    "mean then sd": [*LINES, summary("Mean", "mean"), summary("SD", "std")],
    "mean then se": [*LINES, summary("Mean", "mean"), summary("Std. Error", "sem")],
    "five statistics": [*LINES, "", *(summary(s, s) for s in ["min", "median", "mean", "max"])],
    "total then source": [*LINES, summary("Total", "sum"), "Source: a survey, 2024"],
    "total first": [summary("Total", "sum"), *LINES],
    "total at both ends": [summary("Total", "sum"), *LINES, summary("Total", "sum")],
    "average in the middle": [*LINES[:14], summary("LgAvg", "mean"), *LINES[14:]],
    "baseball site": [*LINES, summary("League Average", "mean"), summary("", "sum")],
    "unlabelled total": [*LINES, summary("", "sum")],
    "unlabelled mean and total": [*LINES, summary("", "mean"), summary("", "sum")],
    "total under a name": [*LINES[:9], summary("MLB", "sum"), *LINES[9:]],
    "total of a larger table": [*LINES, "Total,99999,99999,9999,99999,0.3,4.5"],
    "larger total first": ["Total,99999,99999,9999,99999,0.3,4.5", *LINES],
    "subtotals": [
        *LINES[:10],
        summary("Subtotal", "sum", TEAMS[:10]),
        *LINES[10:],
        summary("Subtotal", "sum", TEAMS[10:]),
        summary("Grand total", "sum"),
    ],
    "named subtotals": [
        *LINES[:10],
        summary("East Total", "sum", TEAMS[:10]),
        *LINES[10:],
        summary("West Total", "sum", TEAMS[10:]),
    ],
    "repeated names": [*LINES[:20], HEADER, *LINES[20:]],
    "footnotes": [*LINES, "", "* Regular season", "Counts are for all games, home and away"],
}


@pytest.mark.parametrize("lines", LAYOUTS.values(), ids=LAYOUTS)
def test_summaries_are_left_out_said_and_can_be_kept(lines, saved, capsys):
    path = saved("\n".join([HEADER, *lines]))
    pd.testing.assert_frame_equal(ts.read(path), TEAMS)
    said = capsys.readouterr().out
    for number, line in enumerate(lines, start=2):
        assert (f"line {number} (" in said) == (line not in [*LINES, ""])
    assert "all_rows=True" in said
    assert len(ts.read(path, all_rows=True)) == sum(map(bool, lines))


def test_a_total_in_a_table_of_numbers_only(saved):
    lines = [line.partition(",")[2] for line in [HEADER, *LINES, summary("", "sum")]]
    pd.testing.assert_frame_equal(ts.read(saved("\n".join(lines))), TEAMS.drop(columns="team"))


def test_an_unrounded_mean_in_a_table_of_numbers_only(saved):
    assert len(ts.read(saved("x,y\n1,2\n2,7\n4,3\n7,9\n3.5,5.25\n"))) == 4


def test_a_label_among_numbers_leaves_a_column_of_numbers(saved, workbook):
    clean = pd.DataFrame({"x": [1, 2, 3], "y": [400, 500, 600]})
    path = saved('x,y\n1,400\n2,500\n3,600\nTotal,"1,500"\n')
    pd.testing.assert_frame_equal(ts.read(path), clean)
    path = workbook(data=[["x", "y"], [1, 400], [2, 500], [3, 600], ["Total", 1500]])
    pd.testing.assert_frame_equal(ts.read(path), clean)


def test_total_as_one_of_a_column_s_categories(saved):
    text = "sex,n\nF,10\nF,31\nF,12\nM,20\nM,15\nM,17\nTotal,30\nTotal,46\nTotal,29\n"
    assert ts.read(saved(text)).sex.tolist() == list("FFFMMM")


@pytest.mark.parametrize(
    "text",
    [
        "rating,x,y\nGood,1,5\nPoor,2,3\nExcellent,3,9\nAverage,4,4\n",
        "x,y,rating\n1,5,Good\n2,3,Average\n3,9,Good\n6,1,Poor\n3,4,Average\n",
        "name,q1,q2\nAnn,5,4\nBo,3,5\nCy,2,2\nMax,5,5\n",
        "state,x,y\nCA,39,5\nNY,20,8\nTX,29,6\nSD,1,3\n",
        "firm,x,y\nBP,39,5\nTotal,20,8\nShell,29,6\nEni,1,3\n",
        "firm,x,y\nTotal,20,5\nBP,39,8\nShell,29,6\nEni,1,3\n",
        "rating,x,y\nGood,4,2\nPoor,3,1\nGood,4,2\nPoor,3,2\nAverage,4,2\n",
        "film,x,y\nUp,39,5\nJaws,20,8\nTotal Recall,29,6\nMean Girls,1,3\n",
        "film,x,y\nUp,39,5\nJaws,20,8\nStar Wars: A New Hope,29,6\n",
        "a,b,y\n-1,-1,3\n1,-1,5\n-1,1,4\n1,1,8\n0,0,5\n",
        "x,y\n1,2\n2,4\n3,5\n4,4\n10,4\n",
        "name,x,y\nAnn,1,2\nBo,3,5\nCy,,\n",
    ],
)
def test_observations_that_resemble_summaries_stay(text, saved, capsys):
    assert len(ts.read(saved(text))) == text.count("\n") - 1
    assert capsys.readouterr().out == ""


def test_random_tables_lose_no_row_and_their_totals_are_found(saved):
    rng = np.random.default_rng(0)
    for _ in range(40):
        shape = (rng.integers(6, 40), rng.integers(2, 8))
        values = np.ceil(rng.lognormal(2, rng.uniform(0.2, 2), shape)).astype(int)
        table = pd.DataFrame(values).add_prefix("x")
        assert len(ts.read(saved(table.to_csv(index=False)))) == len(table)
        totals = ",".join(map(str, table.sum()))
        assert len(ts.read(saved(table.to_csv(index=False) + totals))) == len(table)
