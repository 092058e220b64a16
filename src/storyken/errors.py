"""Every error that storyken raises on purpose. Each message names the cause and, where it can, the cure."""


class StorykenError(Exception):
    """The base of all the others."""


class InvalidInputError(StorykenError, ValueError):
    """The request makes no sense as it stands. Nothing was written."""


class TooLargeError(InvalidInputError):
    """The input is past a stated limit."""


class NotFoundError(StorykenError, LookupError):
    """No such story, world, event, character, entry or checkpoint."""


class ConflictError(StorykenError):
    """The request clashes with what is stored, such as an id that is already taken."""


class StorageError(StorykenError):
    """The database cannot be opened, read or written."""


class EmbedderError(StorykenError):
    """The embedding model cannot be loaded or did not answer. Recall then goes on by keywords."""


class ModelError(StorykenError):
    """A chat model is not set up, did not answer, or gave an answer that cannot be used. The work can be retried."""

    def __init__(self, message: str, *, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing  # the server was down, busy or slow, so the same request may work later


class GameConflictError(ConflictError):
    """`code` is the game protocol's: `stale`, `duplicate_request`, `action_not_returned` or `already_reported`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class SchemaTooNewError(StorageError):
    """A newer storyken has migrated the database since this one opened it."""


class BadAudioError(InvalidInputError):
    """The bytes are not a WAV file with sound in it."""


class AudioOffError(ModelError):
    """No server is set up for speech, or for transcription."""
