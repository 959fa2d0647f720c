from core.storage.references import References
from core.storage.reviews import Reviews
from tests.support.storage import bundle_of, on_disk, save


def test_kept_references_outlive_tidying_until_they_are_replaced(database):
    references, first, second = (
        References(database),
        *(bundle_of(text).sources[0] for text in (b"1st", b"2nd")),
    )
    assert references.kept() is None
    references.keep(first, "analyst")
    Reviews(database).delete(save(database).token)
    assert (references.kept().source, references.kept().by) == (first, "analyst")
    references.keep(second, "analyst")
    assert references.kept().source == second and b"1st" not in on_disk(database)
    references.keep(None, "analyst")
    assert references.kept() is None
