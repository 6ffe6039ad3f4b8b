"""The words that changed between two texts."""

import re
from itertools import accumulate

from mcplock.diff.align import Gap, gaps, shared_ends
from mcplock.safe import marks, safe
from mcplock.safe.characters import hidden, label

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_LETTERS = r"[^\W\u3040-\u9fff]+"
_WORD = rf'(?s){_LETTERS}| +|"{_LETTERS}"|.'
_COINCIDENCE = 3  # characters; so little in common between two changes only breaks up the highlight
_SWAP = 24  # characters


def changed_words(old: str, new: str) -> list[Gap]:
    """As offsets into the texts."""
    before, after = re.findall(_WORD, old), re.findall(_WORD, new)
    left, right = (list(accumulate(map(len, words), initial=0)) for words in (before, after))
    return [(left[a], left[b], right[c], right[d]) for a, b, c, d in gaps(before, after)]


def joined(found: list[Gap]) -> list[Gap]:
    merged: list[Gap] = []
    for a, b, c, d in found:
        if merged and a - merged[-1][1] <= _COINCIDENCE:
            a, _, c, _ = merged.pop()
        merged.append((a, b, c, d))
    return merged


def subtle_swaps(old: str, new: str, found: list[Gap]) -> list[str]:
    """Safe remarks on changes that `safe` leaves readable and that the eye could still miss.

    No table lists every pair that some font draws alike, so any small swap beyond ASCII is spelled out.
    """
    swaps = []
    for a, b, c, d in found:
        if not (old[a:b].isascii() and new[c:d].isascii()):
            head, tail = shared_ends(old[a:b], new[c:d])
            if _subtle(old[a + head : b - tail], new[c + head : d - tail]):
                swaps.append((a + head, b - tail, c + head, d - tail))
    if not swaps:
        return []
    before, after = ({i for start, end, _ in marks(text) for i in range(start, end)} for text in (old, new))
    remarks = (
        f"{_spelled(old[a:b])} became {_spelled(new[c:d])}"
        for a, b, c, d in swaps
        if before.isdisjoint(range(a, b)) and after.isdisjoint(range(c, d))
    )
    return list(dict.fromkeys(remarks))


def _subtle(old: str, new: str) -> bool:
    if (old + new).isascii() or max(len(old), len(new)) > _SWAP:
        return False
    before, after = ([character for character in text if not hidden(character)] for text in (old, new))
    if len(before) != len(after):
        return False
    swapped = [(one, other) for one, other in zip(before, after, strict=True) if one != other]
    return len(swapped) <= 2 or all(
        label(one).split()[1] != label(other).split()[1] for one, other in swapped
    )


def _spelled(text: str) -> str:
    if not text:
        return "nothing"
    if all(map(hidden, text)):
        return safe(text)
    return f'"{safe(text)}" ({", ".join(map(label, text))})'
