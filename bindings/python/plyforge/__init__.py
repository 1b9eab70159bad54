"""A fast, strong engine for abstract board games."""

from ._native import (
    Analysis,
    Batch,
    Encoding,
    Engine,
    Error,
    FenError,
    FileError,
    GameOverError,
    IllegalMoveError,
    Line,
    OptionError,
    Position,
    ResourcesError,
    RulesError,
    Searcher,
    SpecError,
    Stopper,
    UnknownGameError,
    UsageError,
    games,
)
from .agent import serve
from .arrays import Games, images, read_games

__all__ = [
    "Analysis",
    "Batch",
    "Encoding",
    "Engine",
    "Error",
    "FenError",
    "FileError",
    "GameOverError",
    "Games",
    "IllegalMoveError",
    "Line",
    "OptionError",
    "Position",
    "ResourcesError",
    "RulesError",
    "Searcher",
    "SpecError",
    "Stopper",
    "UnknownGameError",
    "UsageError",
    "games",
    "images",
    "read_games",
    "serve",
]

# A package of someone's own games has another name, and pickle finds classes by it.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
