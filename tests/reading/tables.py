"""A compact way to list many typed answers."""


def cases(table):
    """Each block has ` ¦ ` or a new line between its answers. ⏎ is a new line inside an answer."""
    for expected, block in table.items():
        for line in block.strip().splitlines():
            for typed in line.strip().split(" ¦ "):
                yield typed.replace("⏎", "\n"), expected
