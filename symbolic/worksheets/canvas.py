"""Questions as QTI 1.2 in a zip, for Canvas: a group for each part, from which one variant is drawn."""

import hashlib
import io
import zipfile
from decimal import Decimal
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from symbolic.notation.printing.omml import xml_safe
from symbolic.pages import model as m
from symbolic.worksheets import quiz
from symbolic.worksheets.posed import Task
from symbolic.worksheets.quiz import Group, Number, markup, plain

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_RESPONSE = "response1"


def _nested(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """New elements, one inside another. The last has the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib |= attributes
    return parent


def _html(parent: Element, text: str) -> None:
    _nested(parent, "material/mattext", text, texttype="text/html")


def _near(condition: Element, number: Number) -> None:
    """One unit either way, since Canvas rounds the key as well as the answer."""
    margin = Decimal(0 if number.is_exact else 1).scaleb(-number.places)
    either = SubElement(condition, "or")
    _nested(either, "varequal", plain(number.rounded), respident=_RESPONSE)
    both = SubElement(either, "and")
    _nested(both, "vargte", plain(number.rounded - margin), respident=_RESPONSE)
    _nested(both, "varlte", plain(number.rounded + margin), respident=_RESPONSE)


def _item(ident: str, title: str, text: list[m.Block], task: Task) -> Element:
    number = quiz.number(task.answer, quiz.PLACES)
    choices = [] if number else quiz.choices(task)
    kind = "numerical" if number else "multiple_choice" if choices else "essay"
    item = Element("item", ident=ident, title=title)
    metadata = _nested(item, "itemmetadata/qtimetadata")
    for label, entry in (
        ("question_type", f"{kind}_question"),
        ("points_possible", f"{task.key.marks:g}"),
    ):
        field = SubElement(metadata, "qtimetadatafield")
        _nested(field, "fieldlabel", label)
        _nested(field, "fieldentry", entry)
    presentation = SubElement(item, "presentation")
    _html(presentation, markup([*text, number.advice()] if number else text))
    response = _nested(
        presentation,
        "response_lid" if choices else "response_str",
        ident=_RESPONSE,
        rcardinality="Single",
    )
    if choices:
        listed = SubElement(response, "render_choice")
        for i, (e, _) in enumerate(choices, 1):
            _html(SubElement(listed, "response_label", ident=f"{ident}c{i}"), quiz.formula(e))
    else:
        box = SubElement(response, "render_fib", {"fibtype": "Decimal"} if number else {})
        SubElement(box, "response_label", ident="answer1")

    processing = SubElement(item, "resprocessing")
    _nested(
        processing,
        "outcomes/decvar",
        maxvalue="100",
        minvalue="0",
        varname="SCORE",
        vartype="Decimal",
    )
    always = SubElement(processing, "respcondition", {"continue": "Yes"})
    _nested(always, "conditionvar/other")
    SubElement(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    if number or choices:
        right = SubElement(processing, "respcondition", {"continue": "No"})
        condition = SubElement(right, "conditionvar")
        if number:
            _near(condition, number)
        else:
            at = [is_right for _, is_right in choices].index(True) + 1
            _nested(condition, "varequal", f"{ident}c{at}", respident=_RESPONSE)
        _nested(right, "setvar", "100", action="Set", varname="SCORE")
    _html(
        SubElement(SubElement(item, "itemfeedback", ident="general_fb"), "flow_mat"),
        markup(task.solution),
    )
    return item


def _assessment(ident: str, title: str, groups: list[Group]) -> Element:
    root = Element("questestinterop", xmlns=_QTI)
    assessment = SubElement(root, "assessment", ident=ident, title=xml_safe(title))
    everything = SubElement(assessment, "section", ident="root_section")
    for g, group in enumerate(groups, 1):
        for at, task in enumerate(group.variants[0].tasks):
            name, own = xml_safe(quiz.title(group, task)), f"{ident}g{g}p{at + 1}"
            section = SubElement(everything, "section", ident=own, title=name)
            selection = _nested(section, "selection_ordering/selection")
            _nested(selection, "selection_number", "1")
            _nested(selection, "selection_extension/points_per_item", f"{task.key.marks:g}")
            for i, variant in enumerate(group.variants, 1):
                section.append(
                    _item(f"{own}v{i}", f"{name} ({i})", quiz.alone(variant, at), variant.tasks[at])
                )
    return root


def _manifest(ident: str, path: str) -> Element:
    root = Element("manifest", identifier=f"{ident}m", xmlns=_PACKAGE)
    metadata = SubElement(root, "metadata")
    _nested(metadata, "schema", "IMS Content")
    _nested(metadata, "schemaversion", "1.1.3")
    SubElement(root, "organizations")
    resource = _nested(root, "resources/resource", identifier=ident, type="imsqti_xmlv1p2")
    SubElement(resource, "file", href=path)
    return root


def whole(title: str, groups: list[Group]) -> bytes:
    # Canvas replaces a quiz that has the same identifier, so only the same quiz may share one.
    texts = (
        markup(quiz.alone(v, at)) for g in groups for v in g.variants for at in range(len(v.tasks))
    )
    ident = "q" + hashlib.sha256("".join((xml_safe(title), *texts)).encode()).hexdigest()[:16]
    path, data = f"{ident}/{ident}.xml", io.BytesIO()
    with zipfile.ZipFile(data, "w") as package:
        for name, root in (
            ("imsmanifest.xml", _manifest(ident, path)),
            (path, _assessment(ident, title, groups)),
        ):
            ElementTree.indent(root)
            text = ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True)
            package.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return data.getvalue()
