"""Readies a plan for training, so that new aligners join a validator without unsettling it."""

from collections.abc import Mapping
from dataclasses import replace

from aligncombo.alignment.external import External
from aligncombo.alignment.learned_terms import LearnedTerms
from aligncombo.alignment.model import Model
from aligncombo.alignment.newcomers import Trust
from aligncombo.alignment.plan import Plan
from aligncombo.alignment.proposing import Proposed
from aligncombo.alignment.trusting import PRIOR
from aligncombo.alignment.voting import Vote
from aligncombo.core.errors import warn
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.building import Recipe, title
from aligncombo.validation.features.evidence import Neighbours, Sources
from aligncombo.validation.features.joined import Joined


def with_helpers(made: Plan) -> Plan:
    """Add the gold's own terms and, where several programs' links are stored, their vote."""
    stored = [r.maker.name for r in made.aligners if isinstance(r.maker, External)]
    helpers: list[Recipe[Aligner]] = [Recipe(LearnedTerms)]
    if len(stored) > 1:
        helpers.insert(0, Recipe(Vote, {"needs": stored[0]}))
    names = {recipe.maker.name for recipe in made.aligners}
    missing = [recipe for recipe in helpers if recipe.maker.name not in names]
    return replace(made, aligners=[*made.aligners, *missing])


def with_founders(made: Plan, adapts: bool) -> Plan:
    """An adapted validator must find its features as it knew them, whichever aligners join."""
    assert made.base is not None
    groups, founders = list(made.groups), 0
    if adapts and (stored := made.base.groups.get(Joined.name)):
        founders = stored.options["founders"]
    elif adapts and len(made.aligners) > len(made.base.validated):
        founders = len(made.base.validated)
        groups += [] if any(r.maker is Joined for r in groups) else [Recipe(Joined)]
    for k, recipe in enumerate(groups):
        if recipe.maker in (Sources, Neighbours, Joined):
            groups[k] = replace(recipe, options={"founders": founders})
    return replace(made, groups=groups)


def set_aside(
    made: Plan, model: Model, proposed: Mapping[str, Proposed]
) -> tuple[list[Aligner], dict[str, Trust]]:
    """Take out the new aligners that this gold cannot weigh, and give them with the known trusts.

    Those are the silent ones, which training would mute, and those whose trust the user has set.
    """
    assert made.base is not None
    parts = made.base.aligners.items()
    given = {name: part.trust for name, part in parts if part.trust and part.trust.given}
    speaking = {name for name, own in proposed.items() if any(len(each.boxes) for each in own)}
    new = [aligner for aligner in model.aligners if aligner.name not in made.base.validated]
    aside = [aligner for aligner in new if aligner.name in given or aligner.name not in speaking]
    for aligner in aside:
        if speaking and aligner.name not in given and not isinstance(aligner, LearnedTerms):
            warn(
                f"{title(aligner)} proposed nothing for the gold, so it stays untrained, and no "
                "score here owes anything to it; to train it, give gold from its own domain"
            )
    model.aligners = [aligner for aligner in model.aligners if aligner not in aside]
    return aside, given | {LearnedTerms.name: Trust(PRIOR)}
