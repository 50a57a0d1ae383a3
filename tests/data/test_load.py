import numpy as np
import pytest

from teachsel.data.load import load
from teachsel.errors import InputError
from teachsel.paths import DATASETS


def test_baseball_is_the_classroom_table():
    baseball = load("baseball")
    sums = {"OBP": 402.040, "SLG": 489.525, "BA": 319.424, "WP": 615.553907}
    sums |= {"RD": 0, "Playoffs": 244, "Champion": 52}
    assert list(baseball) == list(sums)
    assert baseball.sum().to_dict() == pytest.approx(sums, abs=5e-7)
    assert baseball.index.names == ["year", "team"]
    assert baseball.index[0] == (2012, "ARI")
    assert baseball.iloc[0].tolist() == [0.328, 0.418, 0.259, 0.5, 46, 0, 0]
    assert baseball.loc[(1979, "DET"), "WP"] == 84 / 161


def test_every_winning_percentage_is_a_ratio_to_the_last_bit():
    ratios = {wins / games for wins in range(120) for games in range(155, 166)}
    assert set(load("baseball").WP) <= ratios


def test_teams_has_two_exact_dependencies_and_none_gives_away_wins():
    teams = load("teams")
    assert teams.notna().all(axis=None)
    assert teams.index.is_unique
    assert not {1972, 1981, 1994, 1995, 2020} & set(teams.index.get_level_values("year"))
    np.testing.assert_allclose(teams.OPS, teams.OBP + teams.SLG, rtol=1e-15)
    np.testing.assert_array_equal(teams.RD, teams.R - teams.RA)
    numbers = teams.drop(columns="league")
    assert np.linalg.matrix_rank((numbers - numbers.mean()) / numbers.std()) == numbers.shape[1] - 2


def test_teams_agrees_with_baseball():
    shared = ["OBP", "SLG", "BA", "RD"]
    baseball = load("baseball")
    assert load("teams").loc[baseball.index, shared].equals(baseball[shared])


def test_cement_has_the_totals_of_mass():
    totals = {"x1": 97, "x2": 626, "x3": 153, "x4": 390, "y": 1240.5}
    assert load("cement").sum().to_dict() == pytest.approx(totals)


def test_salaries_has_one_row_for_each_hitter_and_careers_include_the_season():
    salaries = load("salaries")
    assert salaries.shape == (353, 20)
    assert salaries.index.is_unique
    assert salaries.notna().all(axis=None)
    assert salaries.AB.min() >= 100
    trout = salaries.loc["Mike Trout"]
    assert trout[["HR", "RBI", "career_HR", "years"]].tolist() == [41, 90, 139, 5]
    for count in ["AB", "H", "HR", "R", "RBI", "BB"]:
        assert (salaries[f"career_{count}"] >= salaries[count]).all()


def test_penguins_has_the_published_counts():
    penguins = load("penguins")
    assert penguins.index.is_unique
    assert penguins.species.value_counts().tolist() == [152, 124, 68]
    assert penguins.isna().sum().tolist() == [0, 0, 2, 2, 2, 2, 11, 0]
    assert penguins.body_mass_g.mean() == pytest.approx(4201.754, abs=5e-4)


def test_auto_is_the_uci_table():
    auto = load("auto")
    assert auto.index.is_unique
    assert auto.isna().sum().tolist() == [0, 0, 0, 6, 0, 0, 0, 0]
    assert auto.mpg.mean() == pytest.approx(23.514573, abs=5e-7)
    assert auto.year.mean() == pytest.approx(1976.01005, abs=5e-6)
    assert auto.loc["honda accord 1982", "origin"] == "Japan"


def test_the_dictionary_covers_every_column():
    dictionary = (DATASETS / "README.md").read_text(encoding="utf-8")
    for name, listing in load().iterrows():
        assert f"{listing.rows:,} " in dictionary
        assert all(f"`{column}`" in dictionary for column in load(name))


def test_a_misspelt_name_gets_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'baseball'"):
        load("basebal")
