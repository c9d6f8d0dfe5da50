"""Runs benchhouse and interferes at a chosen moment: `python sabotage.py WHAT DETAIL ARGUMENTS...`."""

import atexit
import os
import signal
import sys

from benchhouse.cli.app import main

what, detail = sys.argv.pop(1), sys.argv.pop(1)
changes = 0
is_done = False


def is_change(event, arguments):
    if event == "open":
        return isinstance(arguments[2], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    return event in ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "subprocess.Popen")


def interfere(event, arguments):
    global changes, is_done
    if is_change(event, arguments) and "__pycache__" not in str(arguments[0]):
        changes += 1
        if what in ("SIGKILL", "SIGINT") and changes == int(detail):
            os.killpg(0, signal.SIGINT) if what == "SIGINT" else os.kill(os.getpid(), signal.SIGKILL)
    elif event == "open" and arguments[0] == detail and not is_done:
        is_done = True
        if what == "delete":
            os.unlink(detail)
        elif what == "halve":
            os.truncate(detail, os.path.getsize(detail) // 2)


signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell has background jobs ignore it
atexit.register(lambda: print(f"changes: {changes}"))
sys.addaudithook(interfere)
main()
