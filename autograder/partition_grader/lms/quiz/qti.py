"""A quiz as a QTI 1.2 package, in the dialect that Canvas itself exports."""

import hashlib
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from partition_grader.lms.quiz.items import Answer, Item, Variant, as_xml, decimal, put

PLACES = 4  # Canvas rounds what a student types to this many decimals

_TYPES = {
    "number": "numerical_question",
    "one": "multiple_choice_question",
    "many": "multiple_answers_question",
    "written": "essay_question",
}
_RESPONSE = "response1"


def package(title: str, items: Sequence[Item]) -> dict[str, bytes]:
    """The zip's files. Canvas overwrites a quiz of the same id, so the id follows the content."""
    quiz = "g" + hashlib.sha256(repr((title, items)).encode()).hexdigest()[:32]
    questions, settings = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
    return {
        "imsmanifest.xml": as_xml(_manifest(quiz, questions, settings)),
        questions: as_xml(_assessment(quiz, title, items)),
        settings: as_xml(_settings(quiz, title, sum(item.points for item in items))),
    }


def _manifest(quiz: str, questions: str, settings: str) -> Element:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    root = Element("manifest", identifier=f"{quiz}_manifest", xmlns=namespace)
    about = put(root, "metadata")
    put(about, "schema", "IMS Content")
    put(about, "schemaversion", "1.1.3")
    put(root, "organizations")
    resources = put(root, "resources")
    first = put(resources, "resource", identifier=quiz, type="imsqti_xmlv1p2")
    put(first, "file", href=questions)
    put(first, "dependency", identifierref=f"{quiz}_meta")
    kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    second = put(resources, "resource", identifier=f"{quiz}_meta", type=kind, href=settings)
    put(second, "file", href=settings)
    return root


def _settings(quiz: str, title: str, points: float) -> Element:
    root = Element("quiz", identifier=quiz, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    put(root, "title", title)
    put(root, "quiz_type", "assignment")
    put(root, "points_possible", decimal(points))
    put(root, "allowed_attempts", "1")
    put(root, "shuffle_answers", "false")
    put(root, "hide_results", "always")  # or whoever finishes first could pass the answers on
    put(root, "available", "false")
    return root


def _assessment(quiz: str, title: str, items: Sequence[Item]) -> Element:
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    assessment = put(root, "assessment", ident=quiz, title=title)
    _fields(put(assessment, "qtimetadata"), cc_maxattempts="1")
    whole = put(assessment, "section", ident="root_section")
    for number, item in enumerate(items):
        parent = whole
        if len(item.variants) > 1:
            parent = put(whole, "section", ident=f"{quiz}_{number}", title=item.name)
            selection = put(parent, "selection_ordering/selection")
            put(selection, "selection_number", "1")
            put(selection, "selection_extension/points_per_item", decimal(item.points))
        for index, variant in enumerate(item.variants):
            node = put(parent, "item", ident=f"{quiz}_{number}_{index}", title=item.title(index))
            _question(node, item, variant)
    return root


def _question(node: Element, item: Item, variant: Variant) -> None:
    about = put(node, "itemmetadata/qtimetadata")
    _fields(about, question_type=_TYPES[item.kind], points_possible=decimal(item.points))
    shown = put(node, "presentation")
    _html(shown, f"<div>{variant.text}</div>")
    rules = put(node, "resprocessing")
    put(rules, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    _feedback(node, rules, "general_fb", variant.explanation)
    if item.kind in ("one", "many"):
        return _options(node, shown, rules, variant.answers, item.kind == "many")
    box = put(put(shown, "response_str", ident=_RESPONSE, rcardinality="Single"), "render_fib")
    put(box, "response_label", ident="answer1")
    if item.kind == "number":
        box.set("fibtype", "Decimal")
        return _numbers(node, rules, variant.answers)
    put(put(rules, "respcondition", **{"continue": "No"}), "conditionvar/other")


def _options(
    node: Element, shown: Element, rules: Element, answers: Sequence[Answer], many: bool
) -> None:
    count = "Multiple" if many else "Single"
    listed = put(put(shown, "response_lid", ident=_RESPONSE, rcardinality=count), "render_choice")
    labels = {str(number): answer for number, answer in enumerate(answers, 1001)}
    for label, answer in labels.items():
        _html(put(listed, "response_label", ident=label), answer.text)
        _feedback(node, rules, f"{label}_fb", answer.feedback, label)
    # These come last, since the importer takes an option's weight from the last rule that names it.
    if many:
        every = put(_full_marks(rules), "and")
        for label, answer in labels.items():
            put(every, "varequal" if answer.right else "not/varequal", label, respident=_RESPONSE)
    else:
        for label in (label for label, answer in labels.items() if answer.right):
            put(_full_marks(rules), "varequal", label, respident=_RESPONSE)


def _numbers(node: Element, rules: Element, answers: Sequence[Answer]) -> None:
    """The importer gives full marks for every number that it finds, so slips are only text."""
    for answer in (answer for answer in answers if answer.right):
        condition = _full_marks(rules)
        for tag, sign in ("vargte", -1), ("varlte", 1):
            # Rounded outwards, so that no answer within the margin is rounded out of it.
            bound = round(answer.value + sign * (answer.margin + 1e-12), PLACES)
            put(condition, tag, decimal(bound), respident=_RESPONSE)
    slips = (a for a in answers if not a.right)
    told = "".join(f"<p><b>If you got {a.value:.4g}:</b></p>{a.feedback}" for a in slips)
    _feedback(node, rules, "general_incorrect_fb", told)


def _full_marks(rules: Element) -> Element:
    """A new rule, whose condition is returned to be filled in."""
    rule = put(rules, "respcondition", **{"continue": "No"})
    condition = put(rule, "conditionvar")
    put(rule, "setvar", "100", action="Set", varname="SCORE")
    return condition


def _feedback(node: Element, rules: Element, name: str, html: str, label: str = "") -> None:
    if not html:
        return
    rule = put(rules, "respcondition", **{"continue": "Yes"})
    if label:
        put(rule, "conditionvar/varequal", label, respident=_RESPONSE)
    else:
        put(rule, "conditionvar/other")
    put(rule, "displayfeedback", feedbacktype="Response", linkrefid=name)
    _html(put(put(node, "itemfeedback", ident=name), "flow_mat"), html)


def _html(parent: Element, html: str) -> None:
    put(parent, "material/mattext", html, texttype="text/html")


def _fields(parent: Element, **fields: str) -> None:
    for label, entry in fields.items():
        field = put(parent, "qtimetadatafield")
        put(field, "fieldlabel", label)
        put(field, "fieldentry", entry)
