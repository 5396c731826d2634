"""A campaign from its first form to its download, without a terminal."""

import csv

from harness import Study, rows_of, spec
from page import eventually


def fill_in_the_form(page):
    page.find("[name=study]").send_keys("plates")
    page.type("Budget, in trials", "12")
    page.find("[name=variable]").send_keys("heat")
    page.type("From", "20")
    page.type("To", "80,5")
    page.type("Step", "0.5")
    page.click("Add a variable")
    page.driver.switch_to.active_element.send_keys("solvent")
    page.choose("Type", "Choice")
    page.find("[name=values]").send_keys("water, éther")
    page.find("[name=output]").send_keys("yield")
    page.choose("Aim", "Maximize")
    page.click("Add an output")
    page.driver.switch_to.active_element.send_keys("waste")
    page.choose("Aim", "Keep within limits")
    page.type("At most", "2")


def downloaded(path):
    eventually(path.exists)
    return path.read_bytes().decode()


def fill_in_the_sheet(sheet, path):
    """Saves it as a European spreadsheet would, and leaves the last row blank."""
    rows = rows_of(sheet.removeprefix("\ufeff"))
    for row in rows:
        row["heat"] = row["heat"].replace(".", ",")
    for row in rows[:-1]:
        row |= {"yield": f"5{row['id']},5", "waste": "1"}
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def test_a_whole_campaign(page, daemon, tmp_path):
    study = Study(daemon, "plates")
    page.open(daemon)
    page.shows("No studies yet")
    page.click("New study")
    fill_in_the_form(page)
    page.click("Create study")
    page.shows("Nothing is pending")
    made = study.status()["spec"]
    assert made == {
        "variables": [
            {"name": "heat", "type": "float", "min": 20, "max": 80.5, "step": 0.5},
            {"name": "solvent", "type": "categorical", "values": ["water", "éther"]},
        ],
        "objectives": [{"name": "yield", "goal": "maximize"}],
        "constraints": [{"name": "waste", "max": 2}],
        "budget": 12,
        "seed": made["seed"],
    }

    page.type("How many", "6")
    page.type("Who runs them", "Bench 2")
    page.find("summary").click()
    page.click("solvent")
    page.click("Ask")
    page.type("yield of trial 1", "714")
    assert len({(t["worker"], t["params"]["solvent"]) for t in study.trials()}) == 1
    page.type("waste of trial 1", "1,5")
    page.type("yield of trial 2", "90")
    page.type("waste of trial 2", "3")
    page.control("Failure of trial 3").click()
    page.type("Note of trial 3", "vial cracked")
    page.click("Save results")
    page.shows("Saved 3 results")
    assert study.counts() == {"completed": 2, "failed": 1, "pending": 3}

    page.click("Download as a sheet to fill in")
    fill_in_the_sheet(downloaded(tmp_path / "plates-pending.csv"), tmp_path / "filled.csv")
    page.control("CSV file").send_keys(str(tmp_path / "filled.csv"))
    page.shows("Nothing is stored yet: 2 rows new or changed")
    assert page.rows("Preview")[0][:4] == ["4", "completed", "54.5", "1"]
    assert study.counts()["pending"] == 3
    page.click("Store these results")
    page.shows("Stored: 2 rows")
    assert study.counts() == {"completed": 4, "failed": 1, "pending": 1}

    page.click("Trials")
    page.find("[aria-label='Open trial 1']").click()
    page.type("yield", "71.4")
    page.click("Save correction")
    page.shows("71.4")
    corrected = study.trials()[0]
    assert corrected["results"] == {"yield": 71.4, "waste": 1.5}
    assert corrected["history"][0]["results"]["yield"] == 714

    page.click("Pause")
    page.shows("paused", "Resume")
    assert study.status()["state"] == "paused"
    page.click("Download CSV")
    assert downloaded(tmp_path / "plates.csv") == study.export()

    page.click("Overview")
    page.shows("Best yield\n71.4", "5 of 12", "Bench 2")


def test_typed_results_survive_news_and_a_reload(page, daemon):
    study = daemon.create("drafts", spec())
    study.ask(count=2)
    page.open(daemon, "studies/drafts/run")
    page.type("y of trial 1", "0.25")
    study.tell(id=2, results={"y": 1})
    eventually(lambda: len(page.rows("Pending trials")) == 1)
    assert page.control("y of trial 1").get_property("value") == "0.25"
    page.driver.refresh()
    page.click("Save results")
    page.shows("Saved 1 result.")
    assert study.trials()[0]["results"] == {"y": 0.25}


def test_bad_input_is_explained_and_stores_nothing(page, daemon):
    study = daemon.create("typos", spec())
    study.ask()
    page.open(daemon, "studies/typos/run")
    for typed, complaint in (("1,250", "is ambiguous"), ("0x1f", "is not a number")):
        page.type("y of trial 1", typed)
        page.click("Save results")
        page.shows(f'Trial 1, y: "{typed}" {complaint}')

    paste = "const [box, text] = arguments; box.value = text; box.dispatchEvent(new Event('input'))"
    page.run(paste, page.find("textarea"), "id\ty\n1\toops\n")
    page.shows("oops")
    assert "Store these results" not in page.text()
    page.expect_refusals(422)

    study.edit(state="paused")
    page.click("Ask")
    page.shows("Resume it to ask for trials")
    page.expect_refusals(429)
    assert study.counts() == {"pending": 1}


def test_limits_can_be_changed_and_a_study_deleted(page, daemon):
    study = daemon.create("short", spec(budget=1))
    study.tell(params={"x": 0.5}, results={"y": 1})
    page.open(daemon, "studies/short/settings")
    page.shows("finished")
    page.type("Budget, in trials", "30")
    page.click("Save limits")
    page.shows("running")
    assert study.status()["spec"]["budget"] == 30

    page.type("Type the study's name", "shor\n")
    page.shows("Type short to delete")
    assert study.counts() == {"completed": 1}
    page.type("Type the study's name", "short\n")
    page.shows("No studies yet")
    # The waiting poll may learn of the deletion before the page is left.
    assert all("status of 404" in message for message in page.console())
