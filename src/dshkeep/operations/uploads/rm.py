"""`upload rm`: move an upload's stored file to the trash. The log stays as it is, and DSH goes on without the file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from dshkeep.dsh import attachments
from dshkeep.dsh.session import Session
from dshkeep.engine.disk import measure
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part
from dshkeep.errors import BadUsage, Mention, Problem
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc.claims import Claims
from dshkeep.operations.images.ls import fresh
from dshkeep.operations.inventory.citations import Citations, Citer, citations
from dshkeep.operations.uploads.ls import Upload, stored_name, uploads_of


class RemoveUploads(Request, frozen=True, tag="upload-rm"):
    session: str
    names: tuple[str, ...]
    """File names, or numbers from `upload ls`."""
    even_if_shared: bool = False

    def plan(self, store: Store) -> Plan:
        if not self.names:
            raise BadUsage("upload-what")
        claims = Claims(store)
        session = fresh(store, self.session)
        uploads, plan = uploads_of(store, session), Plan("upload-rm")
        chosen: dict[str, dict[int, Upload]] = defaultdict(dict)
        for upload in (_find(session, uploads, typed) for typed in self.names):
            if upload.stored:
                chosen[upload.attachment][upload.number] = upload
            else:
                plan.spared.append(Problem("upload-missing", name=upload.name))
        cited = citations(store, chosen)
        store.catalog.require_in_sight()
        if chosen and cited.unreadable and not self.even_if_shared:
            raise Problem("upload-unsure", users=_mentions(cited.unreadable[:5]))
        subject = Survey(store).subject(session)
        plan.skipped.extend(claims.reasons(chosen))
        for id in (id for id in chosen if id not in claims.ids):
            kept = [each for each in uploads if each.attachment == id and each.number not in chosen[id]]
            for label, parts in self._parts(store, plan, session, list(chosen[id].values()), kept, cited):
                plan.take.append(Family([Item(Kind.UPLOAD, subject, parts, label=label)]))
        if plan.take:
            plan.remarks.append(Problem("upload-message-stays"))
        return plan

    def _parts(
        self, store: Store, plan: Plan, session: Session, same: list[Upload], kept: list[Upload], cited: Citations
    ) -> Iterator[tuple[str, tuple[Part, ...]]]:
        """For uploads of the same bytes: the object with all its names if nobody else needs it, else only theirs."""
        id = same[0].attachment

        def users_of(name: Path) -> list[Citer]:
            users = [*cited.names.get(attachments.name_key(id, name.name), ()), *cited.names.get(id, ())]
            return [user for user in users if user.id != session.id]

        others = [user for name in attachments.names_of(store.home, id) for user in users_of(name)]
        if others and self.even_if_shared:
            plan.remarks.append(_shared("upload-forced", same[0], others))
        is_kept = any(stored_name(store, id, each.name) for each in kept)
        if not is_kept and (self.even_if_shared or not others):
            yield ", ".join(each.name for each in same), _whole(store, id)
            return
        for upload in same:
            if not (path := stored_name(store, id, upload.name)):
                continue
            if (users := users_of(path)) and not self.even_if_shared:
                plan.skipped.append(_shared("upload-shared", upload, users))
            else:
                plan.remarks.append(_shared("upload-bytes-stay", upload, others or [Citer(session.id, session.title)]))
                yield upload.name, (Part("name", store.home.portable(path), 0),)


def _find(session: Session, uploads: list[Upload], typed: str) -> Upload:
    """`#2` is always a number, and `2` is one unless an upload has that name."""
    named = [each for each in uploads if typed == f"#{each.number}"] or [each for each in uploads if typed == each.name]
    named = named or [each for each in uploads if typed == str(each.number)]
    about = {"id": session.id, "title": session.title, "text": typed}
    if not named:
        raise Problem("unknown-upload", **about)
    if len(named) > 1:
        raise Problem("ambiguous-upload", **about, numbers=[each.number for each in named])
    return named[0]


def _whole(store: Store, id: str) -> tuple[Part, ...]:
    """The same bytes may also be stored as an image, which stays."""
    home = store.home
    files = [path for path in attachments.objects(home, id) if path != attachments.object_path(home, id)]
    parts = [Part("object", home.portable(path), path.lstat().st_size) for path in files]
    if names := attachments.upload_names(home, id):
        size, count = measure(names)
        # They are hard links to the object, and take room only without it.
        parts.append(Part("names", home.portable(names), 0 if files else size // max(count, 1), count))
    return tuple(parts)


def _mentions(users: Iterable[Citer]) -> list[Mention]:
    return [Mention(id, title) for id, title in {user.id: user.title for user in users}.items()]


def _shared(code: str, upload: Upload, users: list[Citer]) -> Problem:
    return Problem(code, name=upload.name, users=_mentions(users), ids=sorted({user.id for user in users}))
