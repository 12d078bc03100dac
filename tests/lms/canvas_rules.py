"""Imports a QTI package and marks replies by Canvas's documented rules. It shares no code with the writer."""

import re
import zipfile
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from xml.etree import ElementTree


@dataclass
class Item:
    ident: str
    title: str
    kind: str
    points: Fraction
    html: str
    options: dict  # their HTML, by ident
    right: list  # the idents of options, or texts
    ranges: list
    feedback: dict

    @property
    def code(self):
        (code,) = set(re.findall(r"QG-\w+", self.html))
        return code

    def credit(self, reply):
        """`reply` is what was typed, or the positions of the options that were chosen."""
        if self.kind == "numerical_question":
            typed = Decimal(reply).quantize(Decimal("0.0001"), ROUND_HALF_UP)
            return int(any(low <= typed <= high for low, high in self.ranges))
        if self.kind == "short_answer_question":
            return int(reply.strip().lower() in [text.strip().lower() for text in self.right])
        ticks = [list(self.options)[at] in self.right for at in reply]
        return max(0, Fraction(sum(1 if tick else -1 for tick in ticks), len(self.right)))


@dataclass
class Group:
    title: str
    picks: int
    points: Fraction
    items: list


@dataclass
class Package:
    groups: list
    settings: dict
    files: dict  # those that the manifest lists


def read_item(element):
    facts = {x.findtext("{*}fieldlabel"): x.findtext("{*}fieldentry") for x in element.iter() if len(x) == 2}
    # Every range counts as right, whatever score it sets.
    conditions = element.findall(".//{*}conditionvar")
    bounds = [(x.findtext("{*}vargte"), x.findtext("{*}varlte")) for x in conditions]
    scoring = [x for x in element.iterfind(".//{*}respcondition") if x.find("{*}setvar") is not None]
    paths = ("{*}conditionvar/{*}varequal", "{*}conditionvar/{*}and/{*}varequal")
    labels = element.iterfind(".//{*}render_choice/{*}response_label")
    return Item(
        element.get("ident"),
        element.get("title"),
        facts["question_type"],
        Fraction(facts["points_possible"]),
        element.findtext("{*}presentation/{*}material/{*}mattext"),
        {x.get("ident"): x.findtext(".//{*}mattext") for x in labels},
        [x.text for condition in scoring for path in paths for x in condition.iterfind(path)],
        [(Decimal(low), Decimal(high)) for low, high in bounds if low],
        {x.get("ident"): x.findtext(".//{*}mattext") for x in element.iterfind("{*}itemfeedback")},
    )


def read_canvas(path):
    with zipfile.ZipFile(path) as archive:
        resources = ElementTree.fromstring(archive.read("imsmanifest.xml")).findall(".//{*}resource")
        files = {x.get("href"): archive.read(x.get("href")) for r in resources for x in r.iterfind("{*}file")}
    (quiz,) = (x.find("{*}file").get("href") for x in resources if x.get("type") == "imsqti_xmlv1p2")
    assessment = ElementTree.fromstring(files[quiz]).find("{*}assessment")
    # The settings are silently ignored anywhere but in this folder.
    meta = ElementTree.fromstring(files[f"{assessment.get('ident')}/assessment_meta.xml"])
    assert meta.get("identifier") == assessment.get("ident")
    groups = [
        Group(
            section.get("title"),
            int(section.findtext(".//{*}selection_number")),
            Fraction(section.findtext(".//{*}points_per_item")),
            [read_item(item) for item in section.iterfind("{*}item")],
        )
        for section in assessment.iterfind("{*}section/{*}section")
    ]
    return Package(groups, {x.tag.partition("}")[2]: x.text for x in meta}, files)
