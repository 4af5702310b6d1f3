"""Noticing a lost stretch in MP3, AAC or AC-3, which have no timestamps to show it."""

import re

_LARGEST_FRAME = 4096
"""A larger packet holds junk, since the parser hands on whatever lies between two frames as part of one."""
_TAG = re.compile(rb"ID3[\x02-\x04]|APETAGEX|TAG[\x00 -\xff]{30}")
_SETTLING_PACKETS = 10


class Damage:
    """Watches a stream's packets for lost sound.

    A stream may begin mid-frame, and one that was joined on may begin with a tag. Neither counts as a loss.
    """

    def __init__(self) -> None:
        self.is_pending = False
        self._sound_packets = 0
        self._is_settled = False

    def see(self, packet: bytes, is_refused: bool) -> None:
        """Take note of the next packet, and of whether the codec refused it."""
        if is_refused or len(packet) > _LARGEST_FRAME:
            self._is_settled &= not _TAG.search(packet)
            self.is_pending, self._sound_packets = self._is_settled, 0
        else:
            self._sound_packets += 1
            self._is_settled |= self._sound_packets >= _SETTLING_PACKETS

    def is_over(self) -> bool:
        """Tell whether damage has just ended. This is true once, for the first good frame after it."""
        if is_over := self.is_pending and self._sound_packets > 0:
            self.is_pending = False
        return is_over
