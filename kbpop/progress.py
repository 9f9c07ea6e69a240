"""How long jobs tell their caller where they are."""


class Progress:
    """Says nothing. The command line passes one that draws on standard error."""

    def stage(self, description: str, total: int | None = None) -> None:
        """Begin a stage of `total` steps, ending the one before."""

    def advance(self, steps: int = 1) -> None:
        pass

    def note(self, message: str) -> None:
        """Something to show at once, such as an input that failed."""


SILENT = Progress()
