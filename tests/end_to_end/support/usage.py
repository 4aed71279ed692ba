"""What the programs say about their own use."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios

from .tools import BIN


def help_of(command):
    program, *words = command.split()
    return subprocess.run(
        [BIN / program, *words, "--help"], capture_output=True, text=True, check=True
    ).stdout


def listed(title, text):
    section = re.search(rf"^{title}:\n(.*?)\n\n", text, re.M | re.S)
    return re.findall(r"^  (\S+)", section[1], re.M) if section else []


def commands(parents=("benchgate", "benchgate-server")):
    for parent in parents:
        yield parent
        yield from commands([f"{parent} {name}" for name in listed("Commands", help_of(parent))])


def on_terminal(command, columns, **variables):
    """All that a command writes to a terminal."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    program, *words = command.split()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    with subprocess.Popen([BIN / program, *words], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        output = b""
        try:
            while chunk := os.read(ours, 4096):
                output += chunk
        except OSError:  # That is how a terminal ends.
            pass
    os.close(ours)
    return output.decode().replace("\r\n", "\n")
