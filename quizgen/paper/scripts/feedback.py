"""The pages of a script that go back to its student."""

from quizgen.documents.script_pages import ScannedPage
from quizgen.paper.scripts.pictures import ScriptPage, page_picture, script_pages
from quizgen.store.database import Store


def own_pages(store: Store, code: str) -> list[ScriptPage]:
    """Leaves out a page for extra working that was not used."""
    return [page for page in script_pages(store, code) if page.worked or not page.is_extra]


def outline(page: ScriptPage) -> ScannedPage:
    return ScannedPage(page.size, tuple((x.box.y, x.label) for x in page.places if x.kind == "part"))


def pages_with_pictures(store: Store, code: str) -> list[tuple[ScannedPage, bytes]]:
    return [(outline(page), page_picture(store, page, named=True)) for page in own_pages(store, code)]
