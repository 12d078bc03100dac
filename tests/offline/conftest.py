import pytest


@pytest.fixture
def visit(browser):
    """Opens a file with the network off. A script error, or a file that fails to load, fails the test."""
    contexts, faults = [], []

    def visit(index, address="", **options):
        contexts.append(context := browser.new_context(offline=True, **options))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page = context.new_page()
        page.goto(index.resolve().as_uri() + address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
