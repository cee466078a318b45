"""Words for deleting turns and bringing them back."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "bad-numbers": (N_('"{text}" is not a number or a range.'), N_("Write them like 3, 2-5, 5- or last.")),
    "unknown-turn": (N_("{session} has no turn {turn}; it has {count}."), N_("See `dshkeep turn ls`.")),
    "old-format": (
        N_("{session} has log format {found}, and only format 4 can be edited."),
        N_("Open the session in DSH 0.2 or later, which upgrades it, then try again."),
    ),
    "turns-already-deleted": (N_("That has been deleted already."), None),
    "summary-covers": (
        N_("A summary covers this part of the conversation, so the model may still know it."),
        N_("Choose what happens to the summary: keep, edit or drop (--summary)."),
    ),
    "summary-empty": (N_("The edited summary is empty."), N_("To do without it, choose drop.")),
    "summary-unedited": (
        N_("Several summaries cover this, and each needs its own text."),
        None,
    ),
    "summaries-edited": (N_("Each summary is replaced by your text for it."), None),
    "summary-retells": (
        N_("That would bring back a summary of turns that have been deleted from {session} since."),
        N_("Undo the later edit first."),
    ),
    "summary-kept": (N_("The summary stays as it is, so the model may still know what was said."), None),
    "summary-edited": (N_("The summary is replaced by your text."), None),
    "summary-dropped": (
        N_("The summary goes, and the model sees these turns again: {turns}. That makes about {tokens} tokens."),
        None,
    ),
    "summary-dropped-alone": (
        N_("The summary goes, and no turn returns in its place. The context is then about {tokens} tokens."),
        None,
    ),
    "earlier-summary-stays": (N_("An earlier summary stays, in place of what was said up to turn {turn}."), None),
    "context-overflow": (
        N_("Without the summary the context would be about {tokens} tokens, and the model takes {window}."),
        N_("Keep or edit the summary instead."),
    ),
    "drop-needs-image": (
        N_("Without the summary the model would need an image of turn {turn}, whose stored copy is gone."),
        N_("Keep or edit the summary instead."),
    ),
    "editor-failed": (N_("The editor failed: {cause}"), N_("Set EDITOR to one that works.")),
    "notices-stay": (
        N_("A notice from a job or subagent repeats some of the text, in turn {turns}."),
        N_("It can go too (--with-notices)."),
    ),
    "subagents-stay": (
        N_("Subagents started here keep their own logs: {count}."),
        N_("They can go too (--with-subagents)."),
    ),
    "goal-stays": (N_("The session's goal stays, and may repeat some of the text."), None),
    "caches-pending": (
        N_("DSH is running without the plugin, and may show the old title and previews until it restarts."),
        N_("The first dshkeep command after DSH has exited checks them again."),
    ),
    "session-gone": (N_("{session} is no longer here."), N_("Restore the session first.")),
    "later-edit": (N_("The log of {session} was edited again, in the same rows."), N_("Undo the later edit first.")),
    "rows-moved": (
        N_("The log of {session} has been damaged or rebuilt since, and the turns no longer fit into it."),
        N_("Their text stays in the trash, where a search finds it."),
    ),
    "back-in-context": (N_("The model will see it again."), None),
    "back-in-chat-only": (
        N_("It returns to the chat, but the model sees a summary in its place."),
        N_("To give it back to the model, delete a turn under the same summary, and drop the summary."),
    ),
    "turn-has-unknown-rows": (
        N_("That turn of {session} has rows that this dshkeep does not know, so it is left as it is: {types}."),
        N_("Upgrade dshkeep. Other turns can be deleted, and so can the whole session."),
    ),
    "unknown-rows-stay": (
        N_("Rows of a newer DSH or of a plugin stay in the turn, with their settings and any text: {types}."),
        None,
    ),
    "copy-has-own-turns": (
        N_("{path} is a copy of the log with turns that the session lacks. It stays, and may repeat the text."),
        None,
    ),
    "schedules-stay": (
        N_("Schedules that were made or listed here stay, with their prompts: {count}."),
        N_("Delete them in DSH if they are to go too."),
    ),
}

PAGE: dict[str, InPage] = {
    "bad-numbers": TERMINAL_ONLY,
    "unknown-turn": InPage(),
    "summary-covers": InPage(N_("Choose what happens to the summary.")),
    "editor-failed": TERMINAL_ONLY,
    "notices-stay": InPage(N_("It can go too.")),
    "subagents-stay": InPage(N_("They can go too.")),
    "caches-pending": InPage(N_("dshkeep checks them again after that DSH has exited.")),
    "session-gone": InPage(N_("Restore the session first."), "trash"),
    "later-edit": InPage(N_("Undo the later edit first."), "trash"),
}
