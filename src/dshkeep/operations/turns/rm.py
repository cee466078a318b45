"""`turn rm`: what goes with the turns, what the user must choose, and where their text lives on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from io import FileIO
from itertools import groupby

from msgspec import Struct, structs

from dshkeep.dsh.attachments import any_stored, is_intact
from dshkeep.dsh.edit.delete_turns import (
    Hollowing,
    Summary,
    SummaryChoice,
    context_and_window,
    hollowed,
    surviving_summaries,
)
from dshkeep.dsh.edit.draft import Draft, surface_of
from dshkeep.dsh.edit.references import compaction_id
from dshkeep.dsh.home import EDITABLE_FORMATS
from dshkeep.dsh.log.cited import Cited
from dshkeep.dsh.log.messages import SPOKEN
from dshkeep.dsh.log.outline import Node, Outline
from dshkeep.dsh.log.rows import lines_at
from dshkeep.dsh.log.rules import MARK, SETTING_TYPES, is_unknown
from dshkeep.dsh.log.subagents import LISTED, UNLISTED
from dshkeep.dsh.session import Session
from dshkeep.engine.editing import unloadable
from dshkeep.engine.edits.turns import DeleteTurns
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Copy, Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.images.ls import image_log
from dshkeep.operations.inventory.belongings import older_copies, spills_only_of
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.turn_copies import forks_holding, trashed_holding
from dshkeep.operations.turns.ls import prompt_of, read_outline

# The next compaction needs room for its own answer.
_USABLE_WINDOW = 0.9


class Choices(Struct):
    notices: list[int]
    subagents: int
    summary: str | None
    """The text of the newest of `summaries`."""
    summaries: list[Summary]


class _Reach:
    """What the turns set going: their subagents, and the notices of those and of their jobs in later turns."""

    def __init__(self, outline: Outline, turns: Collection[int], *, follow_notices: bool) -> None:
        self.turns = set(turns)
        self.children: list[str] = []
        self.notices: list[Node] = []
        said: dict[int, list[Node]] = defaultdict(list)
        for node in outline.nodes:
            if node.type == "user/message" and not node.replaces and node.data["source"]["kind"] in SPOKEN:
                said[node.turn].append(node)
        jobs: dict[str, bool] = {}
        for node in outline.nodes:
            if node.type == "turn/start" and node.turn not in self.turns:
                about = [each for each in said[node.turn] if self._is_notice(each, jobs)]
                self.notices += about
                if follow_notices and about and len(about) == len(said[node.turn]):
                    self.turns.add(node.turn)
            elif node.type == "job/registered":
                jobs[node.data["jobId"]] = node.turn in self.turns  # A restarted DSH counts its jobs from 1 again.
            elif node.type in (LISTED, UNLISTED) and node.turn in self.turns:
                self.children.append(node.data["childId"])

    def _is_notice(self, message: Node, jobs: dict[str, bool]) -> bool:
        source = message.data["source"]
        if source["kind"] == "tool-jobs":
            return any(jobs.get(word) for word in message.data["text"].split()[:3])
        return source.get("senderSessionId") in self.children


def _checked(survey: Survey, request: RemoveTurns) -> tuple[Session, Outline, set[int]]:
    session = survey.find(request.session)
    survey.store.refresh(session)
    session = survey.store.catalog.by_id[session.id]
    named = {"id": session.id, "title": session.title}
    if refusal := session.refusal:
        raise refusal
    if session.format is not None and session.format not in EDITABLE_FORMATS:
        raise Problem("old-format", **named, found=session.format)
    outline = read_outline(session)
    starts = {node.turn: node for node in outline.nodes if node.type == "turn/start"}
    if unknown := sorted(set(request.turns) - starts.keys()):
        raise Problem("unknown-turn", **named, turn=unknown[0], count=len(starts))
    return session, outline, {turn for turn in request.turns if MARK not in starts[turn].data}


def _hollowing(reach: _Reach, request: RemoveTurns) -> Hollowing:
    loose = [node.seq for node in reach.notices if request.with_notices and node.turn not in reach.turns]
    text = request.summary_text if request.summary == "edit" else None
    return Hollowing(tuple(sorted(reach.turns)), tuple(loose), request.summary, text)


def choices(store: Store, request: RemoveTurns) -> Choices:
    session, outline, turns = _checked(Survey(store), request)
    reach = _Reach(outline, turns, follow_notices=request.with_notices)
    hollowing = _hollowing(reach, structs.replace(request, summary=None))
    with unloadable(session):
        summaries = surviving_summaries(hollowed(outline, hollowing), hollowing)
    children = store.catalog.subagents(session.id)
    return Choices(
        notices=sorted({node.turn for node in reach.notices}),
        subagents=sum(child.id in reach.children for child in children),
        summary=summaries[-1].text if summaries else None,
        summaries=summaries,
    )


class RemoveTurns(Request, frozen=True, tag="turn-rm"):
    session: str
    turns: tuple[int, ...]
    summary: SummaryChoice | None = None
    summary_text: str | dict[str, str] | None = None
    with_notices: bool = False
    with_subagents: bool = False

    def plan(self, store: Store) -> Plan:
        survey = Survey(store)
        session, outline, turns = _checked(survey, self)
        if not turns:
            return Plan("turn-rm", remarks=[Problem("turns-already-deleted")])
        if refusal := store.hosts.edit_refusal(session):
            raise refusal
        reach = _Reach(outline, turns, follow_notices=self.with_notices)
        hollowing = _hollowing(reach, self)
        with unloadable(session):
            draft = hollowed(outline, hollowing)
            remarks = _summary_remarks(draft, hollowing)
        if self.summary == "drop":
            _refuse_missing_images(store, session, draft)
        remarks += _unknown_rows(session, _rows(outline, reach))
        if reach.notices and not self.with_notices:
            remarks.append(Problem("notices-stay", turns=sorted({node.turn for node in reach.notices})))
        if any(
            node.type == "goal/change" or node.data.get("source", {}).get("kind") == "goal"
            for node in _rows(outline, reach)
        ):
            remarks.append(Problem("goal-stays"))
        children = [child for child in survey.catalog.subagents(session.id) if child.id in reach.children]
        along = Plan("rm")
        if children and self.with_subagents:
            along = Remove(tuple(child.id for child in children), asked_from=session.id).plan(store)
        elif children:
            remarks.append(Problem("subagents-stay", count=len(children)))
        leaving = {each.id for each in along.sessions}
        copies = [
            copy for copy in _copies(survey, session, _rows(outline, reach), children) if copy.subject.id not in leaving
        ]
        parts, kept = older_copies(survey, session)
        items = [
            _item(survey, session, draft, hollowing),
            *([Item(Kind.COPIES, survey.subject(session), parts)] if parts else ()),
        ]
        family, remarks = (
            Family(items, [session]),
            [*remarks, *kept, *_schedules_made(survey, session, draft), *survey.inventory.temp.remarks],
        )
        plan = Plan("turn-rm", take=[family, *along.take], skipped=along.skipped, remarks=remarks, copies=copies)
        attached = {session.id: _attached_size(survey, session, draft, leaving)}
        return structs.replace(plan, keep_listed=along.keep_listed, keep_cache=along.keep_cache, attached=attached)


def _attached_size(survey: Survey, session: Session, draft: Draft, leaving: set[str]) -> int:
    """The bytes of the attachments that only the deleted rows, and the subagents that go along, have a use for."""
    if not any_stored(survey.store.home):
        return 0
    going, staying, emptied = Cited(0, 0, 0), Cited(0, 0, 0), draft.emptied
    with FileIO(session.log_path or "") as log:
        for seq, line in lines_at(log, range(len(draft.outline.nodes))):
            (going if seq in emptied else staying).take(line)
    return survey.attached.size_used_only_by({session.id, *leaving}, set(going.names or ()) - set(staying.names or ()))


def _rows(outline: Outline, reach: _Reach) -> list[Node]:
    return [node for node in outline.nodes if node.turn in reach.turns]


def _unknown_rows(session: Session, rows: list[Node]) -> list[Problem]:
    """A row that DSH needs may depend on the rest of its turn. One that it may ignore stays, with any text in it."""
    unknown = [node for node in rows if is_unknown(node.type)]
    if needed := sorted({node.type for node in unknown if not node.is_ignorable} - SETTING_TYPES):
        raise Problem("turn-has-unknown-rows", id=session.id, title=session.title, types=needed, lasting=True)
    return [Problem("unknown-rows-stay", types=sorted({node.type for node in unknown}))] if unknown else []


def _summary_remarks(draft: Draft, hollowing: Hollowing) -> list[Problem]:
    if hollowing.summary == "drop" and any(
        draft.outline.nodes[seq].type == "compaction/summary" for seq in draft.filled
    ):
        tokens, window = context_and_window(draft)
        if window and tokens > window * _USABLE_WINDOW:
            raise Problem("context-overflow", tokens=tokens, window=window)
        return _after_drop(draft, hollowing, tokens)
    if not (summaries := surviving_summaries(draft, hollowing)):
        return []
    if hollowing.summary is None:
        raise Problem("summary-covers")
    if hollowing.summary != "edit":
        return [Problem("summary-kept")]
    texts = hollowing.summary_text or {}
    if isinstance(texts, str):
        texts = {summaries[-1].id: texts}
    # One text for all would put later turns into an earlier summary, which no deletion of those would look at.
    if texts and any(each.id not in texts for each in summaries):
        raise BadUsage("summary-unedited")
    if not all(texts.get(each.id, "").strip() for each in summaries):
        raise BadUsage("summary-empty")
    return [Problem("summary-edited" if len(summaries) == 1 else "summaries-edited")]


def _after_drop(draft: Draft, hollowing: Hollowing, tokens: int) -> list[Problem]:
    """Only the summaries that cover the turns go, so an earlier one may still stand for the turns before."""
    nodes, shown = draft.outline.nodes, list(surface_of(draft.nodes))
    before = {node.seq for node in surface_of(nodes)}
    deleted = {*hollowing.turns, *(node.turn for node in nodes if node.type == "turn/start" and MARK in node.data)}
    said = [node for node in shown if node.type in ("user/message", "assistant/message") and not node.replaces]
    turns = sorted({node.turn for node in said if node.seq not in before and node.turn} - deleted)
    dropped = Problem("summary-dropped" if turns else "summary-dropped-alone", tokens=tokens, turns=_spans(turns))
    staying = {compaction_id(node) for node in shown} - {None}
    summaries = [node for node in draft.of_type("compaction/summary") if compaction_id(node) in staying]
    covered = [nodes[seq].turn for node in summaries for seq in node.data["shadowedSeqs"]]
    return [dropped, Problem("earlier-summary-stays", turn=max(covered))] if covered else [dropped]


def _spans(numbers: list[int]) -> list[str]:
    """Such as 1 and 3-5, as the user types them."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


def _refuse_missing_images(store: Store, session: Session, draft: Draft) -> None:
    """Without its summary, an old message is sent again, and DSH fails every turn if its image has gone."""
    shown = {node.seq for node in surface_of(draft.nodes) if node.images}
    if not shown:
        return
    for image in image_log(session).images:
        if image.state == "summarised" and image.seq in shown and not is_intact(store.home, image.attachment):
            raise Problem("drop-needs-image", turn=image.turn)


def _item(survey: Survey, session: Session, draft: Draft, hollowing: Hollowing) -> Item:
    subject, outline, emptied = survey.subject(session), draft.outline, draft.emptied
    size = sum(outline.nodes[seq].size for seq in emptied)
    rows = Part("rows", survey.store.home.portable(session.log_path or ""), size, files=0)
    cited: dict[bool, set[str]] = {True: set(), False: set()}
    for seq, names in outline.spills.items():
        cited[seq in emptied] |= names
    spills = spills_only_of(survey, session, cited[True] - cited[False])
    prompt = prompt_of(session, hollowing.turns[0])
    return Item(
        Kind.TURNS, subject, (rows, *spills), edit=DeleteTurns(*structs.astuple(hollowing), prompt=prompt).stored()
    )


def _schedules_made(survey: Survey, session: Session, draft: Draft) -> list[Problem]:
    """A schedule's id stands in the result of the call that made it."""
    if not (tasks := survey.stores.tasks):
        return []
    results = sorted(seq for seq in draft.filled if draft.outline.nodes[seq].type == "tool/result")
    with FileIO(session.log_path or "") as log:
        made = {key for _, line in lines_at(log, results) for key in tasks if key.encode() in line}
    return [Problem("schedules-stay", count=len(made))] if made else []


def _copies(survey: Survey, session: Session, rows: list[Node], children: list[Session]) -> list[Copy]:
    catalog = survey.catalog
    copies = [Copy(survey.subject(each), "subagent") for child in children for each in catalog.with_subagents(child)]
    copies += [Copy(survey.subject(owner), "parent") for owner in catalog.owners(session)]
    ids = [node.data["id"].encode() for node in rows if node.type == "user/message"]
    named = {copy.subject.id for copy in copies}
    copies += [copy for copy in forks_holding(survey, session, ids) if copy.subject.id not in named]
    return [*copies, *trashed_holding(survey, session, ids)]
