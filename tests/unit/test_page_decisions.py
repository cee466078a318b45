"""What the engine decides for the page: when to ask, what may be stopped, and what belongs together."""

import pytest
from msgspec import structs

from dshkeep.engine.hosts.adapter import Resident, Settings, Work
from dshkeep.engine.hosts.hosts import Hosts
from dshkeep.engine.settings import settings_for_deleting
from dshkeep.operations.sessions.ls import list_rows, list_subagents
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.restore import Restore
from dshkeep.present.documents import ResultDocument, item_document, plan_document
from dshkeep.present.page import applied, proposal, trash_rows
from tests.support.made import do

QUIET = Settings(confirm_before_delete=False)
NOTE = {"code": "any", "message": "", "hint": None}


def propose(made, request, settings=QUIET, **changes):
    plan = plan_document(made.home, request.plan(made.store()))
    return proposal(structs.replace(plan, **changes), request, settings)


@pytest.fixture
def family(made):
    made.session("root")
    made.session("other")
    for id, parent in {"child": "root", "sibling": "root", "grandchild": "child", "a": "gone", "b": "gone"}.items():
        made.session(id, parent=parent)
    return made


def test_only_a_plain_move_to_the_trash_follows_the_setting(family):
    request = Remove(("other",))
    assert propose(family, request, Settings()).needs_consent
    assert not propose(family, request, remarks=[NOTE]).needs_consent
    assert propose(family, Remove(("other",), purge=True)).needs_consent
    losses = [{"remarks": [NOTE | {"code": code}]} for code in ("scratch-unkept", "lost-turns")]
    for changes in ({"stops": [NOTE]}, {"skipped": [NOTE]}, {"items": []}, *losses):
        assert propose(family, request, **changes).needs_consent, changes


def test_a_restore_asks_only_if_there_is_something_to_read(family):
    do(family.store(), Remove(("other",)).plan)
    request = Restore(("other",))
    assert not propose(family, request, Settings(), remarks=[NOTE | {"code": "back-in-context"}]).needs_consent
    assert propose(family, request, remarks=[NOTE]).needs_consent


def test_work_that_the_plan_did_not_show_is_not_stopped(family):
    request = Remove(("other",), stop=True)
    assert not propose(family, request).request.stop
    assert propose(family, request, stops=[NOTE]).request.stop


def test_a_result_is_news_only_if_it_departs_from_the_plan(family):
    plan = propose(family, Remove(("other",)))
    assert not applied(ResultDocument(plan)).has_news
    assert applied(ResultDocument(plan, pending=[NOTE])).has_news
    assert applied(ResultDocument(plan, unreached=[NOTE])).has_news


def test_a_pin_protects_what_goes_with_it_and_what_would_take_it_along(family):
    family.registry(["root", "other"], pinned=["child"])
    assert {row.id for row in list_rows(family.store()) if row.protected} == {"root", "child", "grandchild"}


@pytest.mark.parametrize(("option", "id"), [("family", "grandchild"), ("family", "a"), ("team", "child")])
def test_the_page_groups_sessions_as_rm_does(family, option, id):
    rows = {row.id: row for row in list_rows(family.store())}
    chosen = {row.id for row in rows.values() if getattr(row, option) == getattr(rows[id], option)}
    going = {row.id for row in rows.values() if chosen.intersection([row.id, *row.owners])}
    assert going == {session.id for session in Remove((id,), **{option: True}).plan(family.store()).sessions}


def test_a_subagent_names_its_parent_in_the_store_and_in_the_trash(family):
    titles = {id: session.label or session.title for id, session in family.store().catalog.by_id.items()}
    named = {row.id: row.parent_title for row in list_rows(family.store()) if row.parent_title}
    assert named == {"child": titles["root"], "sibling": titles["root"], "grandchild": titles["child"]}
    do(family.store(), Remove(("child", "a")).plan)
    store = family.store()
    rows = trash_rows([item_document(family.home, item) for item in store.trashed()], store.catalog.by_id)
    assert {row.id: row.parent_title for row in rows} == {
        "child": titles["root"],
        "grandchild": titles["child"],
        "a": None,
    }


def test_a_subagent_with_a_busy_descendant_is_not_idle(family, monkeypatch):
    monkeypatch.setattr(Hosts, "live", lambda _: {"grandchild"})
    monkeypatch.setattr(Hosts, "residents", lambda _: {"grandchild": Resident("grandchild", [Work("turn")])})
    assert [row.id for row in list_subagents(family.store(), "root") if row.idle] == ["sibling"]


def test_a_blank_setting_does_not_reset_those_for_deleting(made):
    patch = "- id: dshkeep\n  config:\n    sessionsRoot:\n    cleanProjectionCache: false\n"
    (made.root / "cordis.patch.yml").write_text(patch)
    assert not settings_for_deleting(made.store()).clean_projection_cache
