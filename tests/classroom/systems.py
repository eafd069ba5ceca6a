"""Read an export and mark an answer by Canvas's and Moodle's rules, with none of our code.

docs/contributing/classroom.md says where each rule stands in their source.
"""

import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree

MOODLE_GRADES = [0, -1, *(1 / n for n in range(1, 11))]


@dataclass
class Question:
    system: str
    kind: str
    points: float
    text: str
    told: str  # all that a student may see afterwards
    guide: str = ""
    options: list = field(default_factory=list)  # text, share, feedback
    ranges: list = field(default_factory=list)  # low, high, share, feedback

    def typed(self, number):
        number = float(f"{number:.4f}") if self.system == "canvas" else number
        return next(((s, why) for a, b, s, why in self.ranges if a <= number <= b), (0, ""))

    def ticked(self, *places):
        return max(0, round(sum(self.options[at][1] for at in places), 5))


def read_canvas(path):
    """The quiz's settings, and each question's variants by name."""
    with zipfile.ZipFile(path) as package:
        files = ElementTree.fromstring(package.read("imsmanifest.xml")).findall(".//{*}file")
        quiz, settings = (ElementTree.fromstring(package.read(f.get("href"))) for f in files)
    for node in *quiz.iter(), *settings.iter():
        node.tag = node.tag.partition("}")[2]
    assert files[1].get("href") == f"{quiz[0].get('ident')}/assessment_meta.xml"
    ids = [node.get("ident") for node in quiz.iter() if node.tag in ("item", "section")]
    assert len(set(ids)) == len(ids)
    found = {}
    for node in quiz.find("assessment/section"):
        found[node.get("title")] = variants = [_canvas(item) for item in node.iter("item")]
        if node.tag == "section":
            assert node.findtext(".//selection_number") == "1"
            assert float(node.findtext(".//points_per_item")) == variants[0].points
    return {node.tag: node.text for node in settings}, found


def _canvas(item):
    fields = {label.text: entry.text for label, entry in item.iter("qtimetadatafield")}
    told = {node.get("ident"): node.findtext(".//mattext") for node in item.iter("itemfeedback")}
    assert {node.get("linkrefid") for node in item.iter("displayfeedback")} == set(told)
    kind, points = fields["question_type"], float(fields["points_possible"])
    text = item.findtext("presentation/material/mattext")
    question = Question("canvas", kind, points, text, " ".join(told.values()))
    rights = set()
    for rule in item.iter("respcondition"):
        named = {node.text for path in ("*", "*/and") for node in rule.findall(f"{path}/varequal")}
        rights = rights | named if rule.findtext("setvar") == "100" else rights - named
        if low := rule.findtext("*/vargte"):  # right, whatever the rule sets
            question.ranges.append((float(low), float(rule.findtext("*/varlte")), 1, ""))
    many = kind == "multiple_answers_question"
    share, penalty = (1 / len(rights), -1 / len(rights)) if many else (1, 0)
    for label in item.findall(".//render_choice/response_label"):
        name = label.get("ident")
        worth = share if name in rights else penalty
        question.options.append((label.findtext(".//mattext"), worth, told.get(f"{name}_fb", "")))
    return question


def read_moodle(path):
    found = {}
    for node in ElementTree.parse(path).getroot():
        if node.get("type") == "category":
            variants = found.setdefault(node.findtext("category/text").split("/")[-1], [])
        else:
            variants.append(_moodle(node))
    return found


def _moodle(node):
    told = [node.findtext("generalfeedback/text"), *(x.text for x in node.findall("*/feedback/*"))]
    question = Question(
        "moodle",
        node.get("type"),
        float(node.findtext("defaultgrade")),
        node.findtext("questiontext/text"),
        " ".join(filter(None, told)),
        node.findtext("graderinfo/text", ""),
    )
    for answer in node.findall("answer"):
        share, text = float(answer.get("fraction")) / 100, answer.findtext("text")
        assert any(abs(share - grade) < 1e-5 for grade in MOODLE_GRADES)
        why = answer.findtext("feedback/text")
        if question.kind == "numerical":
            reach = float(answer.findtext("tolerance")) + 1e-14 * max(1, abs(float(text)))
            question.ranges.append((float(text) - reach, float(text) + reach, share, why))
        else:
            question.options.append((text, share, why))
    return question
