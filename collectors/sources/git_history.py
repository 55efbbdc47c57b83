"""Reads the history of every file in a git repository, in one walk. Nothing in the repository is run."""

import os.path
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from dulwich.objects import Commit, ObjectID, RawObjectID
from dulwich.refs import HEADREF
from dulwich.repo import Repo

from collectors.sources.archive import Revision
from collectors.sources.git_bounds import bound_objects
from collectors.sources.git_trees import MAX_PATHS, Folder, TooManyPaths
from netmodel.errors import BadInput, NetkeelError

_LONGEST_AUTHOR = 200
_LAST_SECOND = 2**35  # Dates past the year 3000 are nonsense, and later ones cannot be shown.

Progress = Callable[[str, int, int | None], None]  # The step, how much of it is done, and of how much if known.


def is_repository(path: Path) -> bool:
    # Unlike pathlib, os.path says no for a path from another machine that cannot even be looked at.
    return any(all(map(os.path.exists, signs)) for signs in ([path / ".git"], [path / "HEAD", path / "objects"]))


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """dulwich reports damage through a dozen unrelated types."""
    try:
        yield
    except NetkeelError:
        raise
    except TooManyPaths:
        hint = "Check that it is the repository of the configs."
        raise BadInput(f"The repository {path} is over the limit of {MAX_PATHS:,} paths.", hint=hint) from None
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else "it is damaged or incomplete"
        hint = "Check its permissions and the disk's free space, and run `git fsck` in it."
        raise BadInput(f"The repository {path} cannot be used: {cause}.", hint=hint) from error


def first_parents(repo: Repo, head: ObjectID) -> Iterator[Commit]:
    """Newest first. A merge counts as one change to the branch that it was merged into."""
    shallow, seen = repo.get_shallow(), set()
    while isinstance(commit := repo.object_store[head], Commit) and head not in seen:
        yield commit
        if not commit.parents or head in shallow:
            return
        seen.add(head)
        head = commit.parents[0]
    raise ValueError("the chain of commits is broken")


class Repositories(ExitStack):
    """Keeps repositories open, so that their revisions can be read until it is left."""

    def __init__(self, on_progress: Progress) -> None:
        super().__init__()
        self._on_progress = on_progress

    def read(self, path: Path) -> dict[str, list[Revision]]:
        """By path, oldest first. Only ids are held in memory."""
        with explained(path):
            repo = self.enter_context(Repo(path))
            bound_objects(repo.object_store)
            head = _head(repo, path)
            commits = []
            for commit_object in first_parents(repo, head) if head else ():
                commits.append(_summary(commit_object))
                self._on_progress(f"Listing the commits of {path.name}", len(commits), None)
            root = Folder(lambda tree: repo.object_store.get_raw(RawObjectID(tree))[1], repo.object_format.oid_length)
            read_file = partial(_read_file, repo, path)
            files = defaultdict(list)
            for done, (tree, commit, time, author) in enumerate(reversed(commits), 1):
                for name, blob in root.move_to(tree):
                    files[name.decode(errors="replace")].append(
                        Revision(commit, time, author, partial(read_file, blob))
                    )
                self._on_progress(f"Reading the commits of {path.name}", done, len(commits))
        return files


def _head(repo: Repo, path: Path) -> ObjectID | None:
    if head := repo.refs.follow(HEADREF)[1]:
        return head
    # A bare copy often keeps a HEAD that names `master` while its only branch is `main`, or the reverse.
    branches = {sha for name, sha in repo.get_refs().items() if name.startswith(b"refs/heads/")}
    if len(branches) > 1:
        hint = "Choose one with `git symbolic-ref HEAD refs/heads/BRANCH`."
        raise BadInput(f"The repository {path} has several branches, and its HEAD names none of them.", hint=hint)
    return next(iter(branches), None)


def _summary(commit: Commit) -> tuple[bytes, str, datetime, str | None]:
    name = commit.author.partition(b"<")[0].decode(errors="replace")
    author = "".join(filter(str.isprintable, name)).strip()[:_LONGEST_AUTHOR]
    time = datetime.fromtimestamp(min(max(commit.author_time, 0), _LAST_SECOND), UTC)
    return bytes.fromhex(commit.tree.decode()), commit.id.decode(), time, author or None


def _read_file(repo: Repo, path: Path, blob: bytes) -> bytes:
    with explained(path):
        return repo.object_store.get_raw(RawObjectID(blob))[1]
