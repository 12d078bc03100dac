"""A TrueType font with one character, a triangle, so that tests depend on no machine's fonts."""

from struct import pack


def one_glyph_font(character):
    glyph = pack(">5hHH3B6h", 1, 0, 0, 800, 700, 2, 0, 1, 1, 1, 0, 400, 400, 0, 700, -700) + b"\0"
    name = "OneGlyph".encode("utf-16-be")
    records = b"".join(pack(">6H", 3, 1, 0x409, name_id, len(name), 0) for name_id in (1, 6))
    tables = {
        b"cmap": pack(">4HI2H6I", 0, 1, 3, 10, 12, 12, 0, 28, 0, 1, ord(character), ord(character), 1),
        b"glyf": glyph,
        b"head": pack(">4I2H2q4h5H", 0x10000, 0, 0, 0x5F0F3CF5, 0, 1000, 0, 0, 0, 0, 800, 700, 0, 8, 2, 0, 0),
        b"hhea": pack(">I15hH", 0x10000, 800, -200, 0, 900, *[0] * 11, 2),
        b"hmtx": pack(">4H", 900, 0, 900, 0),
        b"loca": pack(">3H", 0, 0, len(glyph) // 2),
        b"maxp": pack(">I14H", 0x10000, 2, 3, 1, *[0] * 11),
        b"name": pack(">3H", 0, 2, 6 + len(records)) + records + name,
    }
    directory, body = pack(">I4H", 0x10000, len(tables), 128, 3, 0), b""
    for tag, table in tables.items():
        directory += pack(">4s3I", tag, 0, 12 + 16 * len(tables) + len(body), len(table))
        body += table + b"\0" * (-len(table) % 4)
    return directory + body
