"""A saved notebook, opened the next day, shows a still of each explorer."""

import json

from playwright.sync_api import expect

CELL = 'import teachsel as ts\nts.explore.criteria(terms=["RD"]).try_this("Tick OBP.")'
PICTURES = ".jp-OutputArea :is(img, .ts-picture):visible"
expect.set_options(timeout=30_000)


def expect_live(page):
    expect(page.locator(".ts-explorer")).to_be_visible()
    expect(page.locator(".ts-still")).to_be_hidden()
    expect(page.locator(PICTURES)).to_have_count(1)


def expect_still(page):
    still = page.locator(".ts-still")
    expect(still).to_be_visible()
    for words in (
        "run this cell",
        "Tick OBP.",
        "This model has RD",
        "0.8794",
        "Estimate",
        "ts.fit",
    ):
        expect(still).to_contain_text(words)
    expect(page.locator(PICTURES)).to_have_count(1)
    assert still.locator("img").evaluate("img => img.naturalWidth")
    expect(page.get_by_text("model not found")).to_be_hidden()


def test_reopening_in_a_new_server(lab):
    page = lab.open([CELL])
    expect_live(page)
    name = lab.save(page)
    lab.close(page)
    lab.restart()

    page = lab.reopen(name)
    expect(page.get_by_text("model not found")).to_be_attached()
    expect_still(page)
    lab.run(page)
    expect_live(page)
    lab.close(page)

    # A notebook from someone else is not trusted, so its styles and widgets are stripped.
    notebook = json.loads((lab.folder / name).read_text(encoding="utf-8"))
    notebook["cells"][0]["source"] = CELL + " "
    (lab.folder / "untrusted.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    page = lab.reopen("untrusted.ipynb")
    expect_still(page)
    lab.close(page)


def test_closing_removes_the_still_too(lab):
    page = lab.open(["import teachsel as ts\nexplorer = ts.explore.criteria()\nexplorer"])
    expect_live(page)
    page.evaluate(
        """() => window.jupyterapp.shell.currentWidget.sessionContext.session.kernel
            .requestExecute({code: 'explorer.close()'}).done.then(() => true)"""
    )
    expect(page.locator(PICTURES)).to_have_count(0)
    lab.close(page)
