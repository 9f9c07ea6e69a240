"""Errors that reach the user as a message, with no traceback."""


class KbpopError(Exception):
    """Something the user can put right. The message names the input, the cause and the remedy."""


class PluginError(KbpopError):
    """A plugin failed, or broke its contract. The message names it."""


class Skipped(KbpopError):
    """A file or record that holds no English prose to read. It is named, but is no failure."""


class Notice(Skipped):
    """What the user should know about a file that is read all the same. A reader yields it."""
