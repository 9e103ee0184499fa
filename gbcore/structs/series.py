"""Many snapshots of the same fields, in little memory."""

from gbcore.structs.snapshot import Snapshot

_PAGE = 512
_SMALL = 2048  # bytes of fields that are not worth cutting into pages


class Series:
    """A list that grows. Each snapshot shares with the one before it the pages of memory that did not change."""

    def __init__(self) -> None:
        self._snapshots: list[Snapshot] = []
        self._pages: list[list[bytes]] = []

    def __len__(self) -> int:
        return len(self._snapshots)

    def append(self, snapshot: Snapshot) -> None:
        """Take over a snapshot that has just been taken."""
        if snapshot._tails and self._snapshots and snapshot._tails == self._snapshots[-1]._tails:
            snapshot._tails = self._snapshots[-1]._tails
        if len(data := snapshot._data) > _SMALL:
            starts = range(0, len(data), _PAGE)
            before = self._pages[-1] if self._pages else [data[at : at + _PAGE] for at in starts]
            pairs = zip(starts, before, strict=True)
            self._pages.append([page if data.startswith(page, at) else data[at : at + _PAGE] for at, page in pairs])
            snapshot._data = b""
        self._snapshots.append(snapshot)

    def __getitem__(self, index: int) -> Snapshot:
        kept = self._snapshots[index]  # what the caller decodes is kept on a copy, and goes with it
        data = b"".join(self._pages[index]) if self._pages else kept._data
        return Snapshot(kept._selection, data, None, kept._origin, kept._tails, kept._rom)
