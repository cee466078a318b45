"""Words for the doctor's findings: what is wrong, what the user sees, and the fix."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "misplaced-log": (
        N_("{path} is not where its header says, so DSH lists no session at all."),
        N_("Fix: move it to {target}."),
    ),
    "misnamed-log": (
        N_("The name of {path} disagrees with its header, so DSH lists no session at all."),
        N_("Fix: move it to {target}."),
    ),
    "mixed-compression": (
        N_("{path} is packed differently from the other logs, so DSH lists no session at all."),
        N_("Fix: pack it like them."),
    ),
    "needless-copy": (
        N_("{path} is a second copy of {session} with nothing new in it, so DSH lists no session at all."),
        N_("Fix: move that copy to the trash."),
    ),
    "diverged-copy": (
        N_("{path} is a copy of {session} that went on differently, so DSH lists no session at all."),
        N_("Fix: keep both, this one as {new}."),
    ),
    "stray-file": (
        N_("{path} is named like a log but is none, so DSH may list no session at all."),
        N_("Fix: move it to the trash."),
    ),
    "log-damaged": (
        N_("DSH cannot open {session}: {cause}."),
        N_("Fix: rebuild the log, with the turns after the damage. Nothing is lost but what is named here."),
    ),
    "lost-bytes": (N_("Lost from {id}: bytes that cannot be read ({count})."), None),
    "lost-rows": (N_("Lost from {id}: rows that are no longer in the file (seq {seqs})."), None),
    "lost-content": (
        N_("Left out of {id}, since they no longer fit: {rows}. The original in the trash keeps them."),
        None,
    ),
    "lost-results": (
        N_("Lost from {id}: results of tool calls ({count}). The model is told that their outcome is unknown."),
        None,
    ),
    "turns-stranded": (
        N_("Deleted turns of {id} that came after the damage cannot be put back. Their text stays in the trash."),
        None,
    ),
    "overtaken-turns": (
        N_("Some turns of {session} were written over."),
        N_("Fix: keep them as a second session, {new}."),
    ),
    "beyond-repair": (N_("DSH cannot open {path}, and dshkeep cannot mend it: {cause}."), None),
    "dead-subagents": (
        N_("{session} lists subagents that are gone, which the page and the model still see: {children}."),
        N_("Fix: take them off its list."),
    ),
    "images-gone": (
        N_("Every turn of {session} fails, because images are missing or altered: {files}."),
        N_("Fix: offload them, so that the model gets a note instead."),
    ),
    "images-unseen": (
        N_("Every turn of {session} fails, because {path} is missing or empty."),
        N_("Mount its drive. If the images are gone for good, mend the session by name (dshkeep doctor --fix {id})."),
    ),
    "image-in-trash": (
        N_("Every turn of {session} fails, because an image is missing or altered: {files}."),
        N_("Fix: copy it back from the trash."),
    ),
    "registry-broken": (
        N_("DSH cannot read {path}, and shows no workspace: {cause}."),
        N_("Fix: move it to the trash. DSH builds a new one from the sessions, without pins and archive marks."),
    ),
    "registry-encoding": (
        N_("{path} was saved in an encoding that DSH cannot read, so it shows no workspace."),
        N_("Fix: save it as plain UTF-8."),
    ),
    "in-two-workspaces": (
        N_("DSH shows no workspace, because these sessions are listed twice: {ids}."),
        N_("Fix: list each only in its own workspace."),
    ),
    "ungrouped": (
        N_("{session} is missing from its workspace, and shows as ungrouped."),
        N_("Fix: list it in {path} again."),
    ),
    "quit-dsh-first": (
        N_("DSH is running, and would overwrite the list of workspaces."),
        N_("Quit DSH, and try again."),
    ),
    "empty-log": (N_("{path} is empty. DSH hides it."), None),
    "cannot-migrate": (N_("{session} is sound, but DSH 0.2.1 cannot migrate subagents of its age."), None),
    "project-gone": (
        N_("The folder {path} is gone, so its sessions ({count}) cannot work there."),
        N_("If it has moved, move its sessions too (dshkeep mv OLD NEW)."),
    ),
    "project-empty": (
        N_("The folder {path} is empty, and newer than its sessions ({count}). DSH may have made it anew."),
        N_("If it has moved, move its sessions too (dshkeep mv OLD NEW)."),
    ),
    "not-in-workspace": (N_("No such session has the workspace {path}."), None),
    "workspace-stays": (N_("The sessions of {path} stay, because there is no folder {target}."), None),
    "repair-first": (N_("{session} is damaged, and must be mended before it moves."), N_("Run dshkeep doctor.")),
    "used-since": (N_("{path} has been written to since, and taking this back would lose that."), None),
    "changed-again": (N_("{session} has been moved or deleted since."), N_("Undo that first.")),
    "foreign-workspace": (
        N_("DSH on this system does not list the sessions ({count}) of {path}, a path of another system."),
        N_("Move them to the project's folder here (dshkeep mv OLD NEW)."),
    ),
    "unknown-rows": (
        N_("dshkeep cannot tell whether a newer DSH or a plugin wrote these rows of {session}: {types}."),
        N_("If DSH opens the session, all is well. If not, mend it by name (dshkeep doctor --fix {id})."),
    ),
    "unknown-rows-refused": (
        N_("The DSH on this home cannot open {session}. It has rows of a newer DSH or of a plugin: {types}."),
        N_("Upgrade DSH, or have those rows ignored by mending the session by name (dshkeep doctor --fix {id})."),
    ),
    "newer-rows": (
        N_("{session} is sound, but has rows of a newer DSH than the one on this home: {types}."),
        N_("Upgrade DSH to open it."),
    ),
    "repair-past-unknown-rows": (
        N_("{session} is damaged, but mending renumbers its rows, and unknown rows may cite them: {types}."),
        N_("To go ahead all the same, mend it by name (dshkeep doctor --fix {id}). That can be undone."),
    ),
    "move-past-unknown-rows": (
        N_("{session} cannot move: rows that this dshkeep does not know name its folder: {types}."),
        N_("Upgrade dshkeep."),
    ),
    "rows-follow-move": (
        N_("In {session}, a newer DSH's rows that set the folder get the new one too: {types}."),
        None,
    ),
    "rows-keep-path": (N_("In {session}, rows that this dshkeep does not know keep the old path: {types}."), None),
    "rows-made-ignorable": (
        N_("{session} has rows that make DSH refuse it unless it knows them: {types}."),
        N_("Fix: mark those rows as ones that DSH may ignore. They keep their content."),
    ),
    "newer-fork": (
        N_("{session} is sound, but is a fork made by a newer DSH, which the one on this home may refuse."),
        N_("Upgrade DSH to open it."),
    ),
}

PAGE: dict[str, InPage] = {
    "project-empty": InPage(N_("If the project has moved, move its sessions to the new place."), "doctor"),
    "diverged-copy": InPage(N_("Fix: keep both, as two sessions.")),
    "overtaken-turns": InPage(N_("Fix: keep them as a second session.")),
    "dead-subagents": InPage(
        N_("Fix: take them off its list."),
        message=N_("{session} lists subagents that are gone, which the page and the model still see."),
    ),
    "images-gone": InPage(
        N_("Fix: offload them, so that the model gets a note instead."),
        message=N_("Every turn of {session} fails, because images are missing or altered."),
    ),
    "images-unseen": InPage(N_("Mount its drive. If the images are gone for good, repair this session."), "doctor"),
    "image-in-trash": InPage(
        N_("Fix: copy it back from the trash."),
        message=N_("Every turn of {session} fails, because an image is missing or altered."),
    ),
    "in-two-workspaces": InPage(
        N_("Fix: list each only in its own workspace."),
        message=N_("DSH shows no workspace, because some sessions are listed twice."),
    ),
    "project-gone": InPage(N_("If the project has moved, move its sessions to the new place."), "doctor"),
    "foreign-workspace": InPage(N_("Move its sessions to the project's folder on this system."), "doctor"),
    "repair-first": InPage(remedy="doctor"),
    "changed-again": InPage(N_("Undo that first."), "trash"),
    "unknown-rows": InPage(N_("If DSH opens the session, all is well. If not, repair this session."), "doctor"),
    "unknown-rows-refused": InPage(N_("Upgrade DSH, or repair this session to have those rows ignored."), "doctor"),
    "repair-past-unknown-rows": InPage(
        N_("To go ahead all the same, repair this session. That can be undone."), "doctor"
    ),
}
