"""The command line on a pseudo-terminal, for what a pipe never shows."""

import os
import select
import subprocess
import sys
from contextlib import suppress

from click import unstyle


def on_screen(environment, *arguments, typed="", columns=80, lines=24):
    """The exit code, and all that was shown. `typed` waits in the keyboard's buffer, unechoed."""
    import termios

    keyboard, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (lines, columns))
    modes = termios.tcgetattr(terminal)
    modes[3] &= ~termios.ECHO
    termios.tcsetattr(terminal, termios.TCSANOW, modes)
    os.write(keyboard, typed.encode())
    sized = {name: value for name, value in environment.items() if name not in ("COLUMNS", "LINES")}
    command, shown = [sys.executable, "-m", "dshkeep", *map(str, arguments)], b""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen(command, env={"PAGER": "cat"} | sized | {"TERM": "xterm"}, **streams) as process:
        os.close(terminal)
        with suppress(OSError):  # Linux ends the output with an error.
            while select.select([keyboard], [], [], 60)[0] and (piece := os.read(keyboard, 1 << 16)):
                shown += piece
        os.close(keyboard)
    return process.returncode, unstyle(shown.decode().replace("\r\n", "\n"))
