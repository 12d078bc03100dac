"""Variant codes, such as QG-7K3MPXD4HTRC. Moodle's report names no variant, so each carries its code."""

import base64
import hashlib
import re

import msgspec

from quizgen.model.sheet import SheetQuestion
from quizgen.store.values import encode_values

VARIANT_CODE = re.compile(r"QG-[A-Z2-7]{12}")


def variant_code(seed: str, placed: SheetQuestion) -> str:
    """Returns a code made from what a student is shown, which no regrade changes.

    Questions in Moodle outlive a release, so the recipe can never change either.
    """
    variant = placed.variant
    options = [[option.text for option in key.options] for key in variant.keys]
    facts = (seed, placed.entry, variant.question.id, encode_values(variant.values), options)
    digest = hashlib.sha256(msgspec.json.encode(facts, order="sorted")).digest()
    return f"QG-{base64.b32encode(digest).decode()[:12]}"
