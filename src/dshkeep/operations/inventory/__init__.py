"""Where a session's text lies. Deleting, purging, erasing, scanning, collecting, moving and measuring all ask here."""
