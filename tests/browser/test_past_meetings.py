"""Saved reviews that this release reads, or computes, differently."""

import json

from components.workspace import Workspace
from core.storage.backups import restore
from core.storage.database import Database
from tests.components.test_past_meetings import rank_without, saved_as
from tests.support.reviews import id_of, summary_csv
from tests.support.storage import FORMAT_1, sql


def test_edits_by_position_are_confirmed_by_name(visitor, data_folder, monkeypatch):
    restore(Database(data_folder), FORMAT_1)
    rank_without(monkeypatch, "Example L")
    saved = saved_as(Workspace(Database(data_folder)), "Summary")
    visitor.open(f"?review={saved.token}").sees("Capital of 25: the 1st of those ranked then", "#unplaced")
    visitor.go("allocation")
    visitor.choose("""[id='{"whose":1}']""", "Example C")
    visitor.redrawn_by(lambda: visitor.click("#confirm-edits"))
    assert not visitor.shows("#unplaced")
    visitor.sees("25.00", f"#weights [row-id={id_of('Example C')}] [col-id=capital]")
    visitor.sees("Example D", "#set-rival")


def test_a_meeting_is_shown_as_saved(visitor, data_folder, file, site, tmp_path):
    visitor.read(file(summary_csv([0.1, 0.4, 0.7, 1.0, 1.3, 1.6, 1.9])))
    visitor.sees("Expect about", "#headline")
    said = visitor.text("#headline")
    visitor.go("data")
    visitor.save("Q1")
    link = f"?{visitor.driver.current_url.partition('?')[2]}"

    def read_with(**options):
        sql(Database(data_folder).path, "UPDATE sources SET options = ?", json.dumps(options))
        space = site[0][-1].extensions["shortlist"]
        space.datasets.cache.discard(saved_as(space, "Q1").bundle)
        visitor.open(link).sees("Shown as it was saved")
        assert visitor.text("h1") == said

    read_with(correlation=0.6)
    visitor.sees("Fund 6", visitor.cell("stood", 0, "name"))
    visitor.click("#download-as-saved-csv")
    assert visitor.downloaded(tmp_path, "as-saved.csv").splitlines()[1].startswith("Fund 6,1.9")
    visitor.click("#page .notice a")
    visitor.sees("As saved, it read", "#notice")
    visitor.sees("Expect about", "#headline")
    assert visitor.text("#headline") != said

    read_with(layout="grid")
    visitor.click("#read-again")
    visitor.click("#notice a")
    visitor.sees("Not read yet")
