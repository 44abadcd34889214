"""A picture at several sizes, with how the networks are to look at it."""

from gawp.common import Array, Image
from gawp.reading._design import Design
from gawp.reading._patches import Levels


class Pyramid(Levels):
    """The picture that one reading works on.

    `recolouring` is a 3 × 3 matrix on RGB. Only the networks see its result: colours are measured without it.
    With `any_card` they look for cards of any game, and with a `design` for those that have it.
    """

    def __init__(
        self,
        image: Image,
        recolouring: Array | None = None,
        design: Design | None = None,
        any_card: bool = False,
    ) -> None:
        super().__init__(image)
        self.recolouring, self.design = recolouring, design
        self.any_card = any_card or design is not None
