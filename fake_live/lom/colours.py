"""Live's palette of 70 colours. Any other colour snaps to the nearest."""

from .node import Node, ranges

_ROWS = """
FF94A6 FFA529 CC9927 F7F47C BFFB00 1AFF2F 25FFA8 5CFFE8 8BC5FF 5480E4 92A7FF D86CE4 E553A0 FFFFFF
FF3636 F66C03 99724B FFF034 87FF67 3DC300 00BFAF 19E9FF 10A4EE 007DC0 886CE4 B677C6 FF39D4 D0D0D0
E2675A FFA374 D3AD71 EDFFAE D2E498 BAD074 9BC48D D4FDE1 CDF1F8 B9C1E3 CDBBE4 AE98E5 E5DCE1 A9A9A9
C6928B B78256 99836A BFBA69 A6BE00 7DB04D 88C2BA 9BB3C4 85A5C2 8393CC A595B5 BF9FBE BC7196 7B7B7B
AF3333 A95131 724F41 DBC300 85961F 539F31 0A9C8E 236384 1A2F96 2F52A2 624BAD A34BAD CC2E6E 3C3C3C
"""
PALETTE = tuple(int(colour, 16) for colour in _ROWS.split())


def nearest(colour: int) -> int:
    def distance(index: int) -> int:
        return sum(((PALETTE[index] >> shift & 255) - (colour >> shift & 255)) ** 2 for shift in (0, 8, 16))

    return min(range(len(PALETTE)), key=distance)


class Coloured(Node):
    limits = ranges(color_index=(0, len(PALETTE) - 1))
    color_index: int | None = 0

    @property
    def color(self) -> int:
        return 0 if self.color_index is None else PALETTE[self.color_index]

    @color.setter
    def color(self, colour: int) -> None:
        self.color_index = nearest(colour)
