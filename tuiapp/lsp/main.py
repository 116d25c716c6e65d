"""Starting and ending the server's process."""

import logging
import os
import sys

from tuiapp.lsp import documents, edits, questions
from tuiapp.lsp.server import Server


def serve() -> int:
    """Serve until the client leaves. Returns the exit code that the protocol asks for."""
    # Whatever else is printed goes to stderr, where it cannot spoil a message.
    out = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    server = Server()
    for module in (documents, questions, edits):
        module.register(server)
    try:
        server.start_io(sys.stdin.buffer, out)
    finally:
        server.roots.arrange((), ())
    return 0 if server.protocol.is_shut_down else 1
