import io
import re

import numpy as np

from quizgen.paper.scripts.places import A4, qr_code
from tests.paper.simulator import scripts
from tests.paper.simulator.devices import Capture
from tests.web.hall import ZOE, marked, words


def test_scans_are_uploaded_and_a_page_with_no_code_is_placed(hall):
    page = next(
        x for x in scripts.export_pages(hall.folder, hall.folder / "s.pdf") if x.code == hall.code(ZOE)
    )
    hand, code = page.hand(np.random.default_rng(1)), qr_code(A4)
    scripts.answer(hand, page, "Q1a", "0.5")
    hand.cover(code.x, code.y, code.width, code.height)
    pictures = [scripts.photograph(hand, Capture(dpi=150)) for _ in range(2)]
    files = [(io.BytesIO(content), "../image.jpg") for content in (*pictures, b"no picture")]
    uploaded = hall.desk("scans", file=files)
    assert "2 pages to place" in words(uploaded) and "not a PDF" in words(uploaded)
    assert '--assign "image.jpg:1=CODE"' in words(uploaded)
    first, second = re.findall(r'<img class="scan whole" src="/desk/([^"]+)"', uploaded.text)
    assert hall.teacher.get(f"/desk/{first}").mimetype == "image/jpeg"
    assert hall.students.get(f"/desk/{first}").status_code == 403
    hall.desk(first, 400, code="nobody/1")
    assert "Read 1 new page" in words(hall.desk(first, code=f"{page.code}/1"))
    assert marked(hall.folder, ZOE)["Q1a"].note == "This answer is handwritten."
    assert "to place" not in words(hall.desk(second, dismiss=""))
    assert hall.teacher.get(f"/desk/{second}").status_code == 404
