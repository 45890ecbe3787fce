"""The manual names what the product has, and its links lead somewhere."""

import re

import pytest

from kembench.catalogue import schema
from kembench.model.status import Status
from kembench.report.contents import table_names
from support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def dead_links(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text_of(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{path}#{anchor}"


def test_every_link_leads_to_a_file_and_a_heading(tmp_path):
    assert [(page.name, link) for page in PAGES for link in dead_links(page)] == []
    (tmp_path / "page.md").write_text("# A b\n[x](#a-b) [y](#c) [z](gone.md)")
    assert list(dead_links(tmp_path / "page.md")) == ["#c", "gone.md#"]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/reports.md", table_names()),
        ("docs/results.md", [each.value for each in Status]),
        (
            "docs/meta.md",
            [*schema.FamilyMeta.model_fields, *schema.ImplementationMeta.model_fields],
        ),
        (
            "docs/meta.md",
            [x for x in schema.FolderMeta.model_fields if not x.startswith("length_")],
        ),
    ],
)
def test_the_manual_has_every_name(page, names):
    quoted = {each.replace("-", "_") for each in re.findall(r"`([\w-]+)`", text_of(page))}
    assert [name for name in names if name.replace("-", "_") not in quoted] == []
