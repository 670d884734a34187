"""The built-in feature groups: the paper's nine (section 5.3), and six more."""

from aligncombo.validation.features.evidence import Corners, Lexicons, Links, Neighbours, Sources
from aligncombo.validation.features.joined import Joined
from aligncombo.validation.features.linguistic import Context, Tags
from aligncombo.validation.features.place import Cooccurrence, Length, Position
from aligncombo.validation.features.wording import Characters, Shapes, Stems, Tokens

GROUPS = (
    Tags,
    Characters,
    Stems,
    Tokens,
    Context,
    Position,
    Cooccurrence,
    Length,
    Sources,
    Links,
    Neighbours,
    Lexicons,
    Shapes,
    Corners,
    Joined,
)
