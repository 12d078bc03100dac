from quizgen.documents.printer import Printer
from quizgen.marking.mark import mark_sheet
from quizgen.model.submission import Response
from tests.documents.printing import exam_of, sheet_of


def test_every_page_fits_a_phone_and_asks_for_nothing_else(browser):
    exam = exam_of("every-kind", "short")
    sheet, printer = sheet_of(exam, "N" * 80), Printer(exam)
    result = mark_sheet(sheet, {"Q1a": Response("Q1a", "9" * 300)})
    files = printer.files(sheet, ["html"]).files | printer.feedback(sheet, result, ["html"], False).files
    with browser.new_page(viewport={"width": 340, "height": 700}) as page:
        requests = []
        page.on("request", lambda request: requests.append(request))
        for html in files.values():
            page.set_content(html.decode())
            assert page.evaluate("document.documentElement.scrollWidth") <= 340
            assert (
                page.evaluate("[...document.images].map(image => image.naturalWidth > 0)")[:4] == [True] * 4
            )
    assert len(files) == 3
    assert not requests
