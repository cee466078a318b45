"""Words for attachments that are freed, or cannot be."""

from dshkeep.present.language import N_

WORDS: dict[str, tuple[str, str | None]] = {
    "attachments-stay": (N_("No image or upload is freed, since these cannot be read and may cite any: {names}"), None),
    "attachments-held": (
        N_("DSH is running and may be about to use freed images or uploads ({count}). They wait a day in the trash."),
        None,
    ),
    "attachments-young": (
        N_("Unused images or uploads ({count}) stay in the trash until they have been there a day, or DSH has exited."),
        None,
    ),
    "attachments-wanted": (
        N_("Images or uploads ({count}) stay in the trash, because a session now cites them."),
        N_("dshkeep gc brings them back."),
    ),
    "generation-has-turn": (
        N_("The older log of {session} holds a turn that has been deleted since."),
        N_("Restore that turn first."),
    ),
    "generation-alone": (N_("An older log of {session} cannot return without the session."), None),
}
