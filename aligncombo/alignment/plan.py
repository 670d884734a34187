"""Resolves a preset or folder, with the user's choices on top, into recipes for its plugins."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from aligncombo.alignment import store
from aligncombo.alignment.blending import Blend
from aligncombo.alignment.external import External
from aligncombo.alignment.glossary import Glossary, GlossarySource, read_glossary
from aligncombo.alignment.learned_terms import LearnedTerms
from aligncombo.alignment.model import Model
from aligncombo.alignment.newcomers import Trust
from aligncombo.alignment.trusting import given_trusts, welcome
from aligncombo.alignment.voting import Vote
from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.core.records import Record
from aligncombo.language.languages import DEFAULT, NEUTRAL, listed
from aligncombo.language.sides import Sides, refuse_translations, sides
from aligncombo.language.telling import language_of_pairs
from aligncombo.plugin.base import Aligner, FeatureGroup
from aligncombo.plugin.building import C, Recipe, title
from aligncombo.plugin.registry import Catalogue, Extra, Registry
from aligncombo.storage.files import PathLike
from aligncombo.storage.models import SHIPPED
from aligncombo.validation import features

PRESETS = ("best", "large", "fast", "paper")
DEFAULT_PRESET = "best"
TRANSLATIONS = "translations"
"""A preset's folder for two languages. The others are named by their language."""
AlignerChoice = str | Aligner | type[Aligner]
GroupChoice = str | FeatureGroup | type[FeatureGroup]


@dataclass(frozen=True)
class Plan:
    name: str
    sides: Sides
    base: store.Stored | None
    aligners: list[Recipe[Aligner]]
    groups: list[Recipe[FeatureGroup]]
    extras: Sequence[Extra]
    unused: Sequence[Extra] = ()
    """The extras that gave none of the aligners and feature groups."""
    brought: Sequence[str] = ()
    """The names of the aligners that are not installed."""

    @property
    def lang(self) -> str:
        return self.sides.lang

    @property
    def discretise(self) -> bool:
        return bool(self.base and self.base.training.get("discretise"))


def plan(
    model: PathLike | None,
    lang: str | None,
    aligners: Sequence[AlignerChoice] | None = None,
    groups: Sequence[GroupChoice] | None = None,
    plugins: Iterable[Extra] = (),
    options: Mapping[str, Any] | None = None,
    join: bool = False,
    translations: bool = False,
    glossary: GlossarySource | None = None,
) -> Plan:
    """With no model, the named aligners stand alone, on their own defaults.

    With `join`, the aligners in `plugins` and those that `options` name are added to the model's,
    unless `aligners` chooses; and so are feature groups. A `glossary` is added in any case.
    Two languages need `translations`.
    """
    asked = sides(lang) if lang else None
    base = None if model is None else _find(model, asked)
    languages = asked or (Sides(base.lang, base.target_lang) if base else Sides(DEFAULT))
    if not translations:
        refuse_translations("an experiment or a plugin's test", str(languages))
    chosen = [item for item in [*(aligners or ()), *(groups or ())] if not isinstance(item, str)]
    extras = [*plugins, *chosen]
    registry, settings = Registry(extras, features.GROUPS), _by_plugin(options or {})
    if isinstance(aligners, str):
        aligners = aligners.split(",")
    if join and base and aligners is None:
        named = [name for name in settings if name in registry.aligners.items]
        aligners = [*_joined(registry, registry.aligners, base.aligners), *named]
    if join and base and groups is None:
        groups = _joined(registry, registry.groups, base.groups)
    for helper in (Blend, LearnedTerms, Vote):  # only training adds them
        if base and helper.name in base.aligners:
            registry.aligners.add(helper, "aligncombo")
    if glossary is not None or (base and any(part.glossary for part in base.aligners.values())):
        entries = [] if glossary is None else read_glossary(glossary)
        registry.aligners.add(Glossary(entries, languages), "--glossary")
    if glossary is not None:
        aligners = [*(aligners or (base.aligners if base else ())), Glossary.name]
    made = Plan(
        str(model or "none"),
        languages,
        base,
        _recipes(registry.aligners, aligners, base.aligners if base else {}, settings),
        _recipes(registry.groups, groups, base.groups if base else {}, settings),
        extras,
    )
    if not made.aligners:
        raise AligncomboError("no aligner was chosen; name one, as in --aligners em,edit")
    for maker in [r.maker for r in made.aligners] + [r.maker for r in made.groups]:
        if languages.target_lang and maker.languages is not None:
            raise AligncomboError(
                f"{title(maker)} works within one language, not on {languages}; leave it out"
            )
    used = [r.maker.name for r in made.aligners] + [r.maker.name for r in made.groups]
    for name in settings.keys() - used:
        raise unknown("plugin in --set:", name, used)
    unused = [
        extra
        for extra, parts in registry.brought
        if parts and not any(part.name in used for part in parts)
    ]
    made = replace(made, unused=unused, brought=registry.aligners.given)
    if join:
        check_unused(made)
    return made


def check_unused(made: Plan) -> None:
    """Stored links serve only as an aligner. Plugins may be passed to choose among, run by run."""
    chosen = ",".join(recipe.maker.name for recipe in made.aligners)
    for extra in made.unused:
        if isinstance(extra, External) and not (made.base and extra.name in made.base.aligners):
            raise AligncomboError(
                f"--external {extra.name} is not among the aligners that run; pass --aligners "
                f"{chosen},{extra.name}, or leave it out"
            )
        label = f"the plugin {extra}" if isinstance(extra, str | os.PathLike) else title(extra)
        warn(f"{label} is not used: the chosen aligners ({chosen}) and features leave it out")


def offering(what: str) -> list[str]:
    """The names of the installed aligners that have it among their `offers`."""
    return [name for name, maker in Registry((), ()).aligners.items.items() if what in maker.offers]


def language_for(
    model: PathLike | None, lang: str | None, pairs: Iterable[Record], translations: bool = False
) -> tuple[str | None, Iterable[Record]]:
    """The language to plan for, and all the pairs. A model's folder brings its own language."""
    if model is None or model in PRESETS:
        return language_of_pairs(pairs, lang, translations)
    return lang, pairs


def _find(model: PathLike, asked: Sides | None) -> store.Stored:
    if model in PRESETS:
        return store.read(_shipped_folder(str(model), asked or Sides(DEFAULT)))
    if isinstance(model, str) and os.sep not in model and not Path(model).exists():
        raise AligncomboError(f"{unknown('preset', model, PRESETS)}; or give a model's folder")
    stored = store.read(Path(model))
    own = Sides(stored.lang, stored.target_lang)
    if asked and asked != own:
        warn(f"{model} was trained on the language '{own}', and is used for '{asked}'")
    return stored


def _shipped_folder(preset: str, languages: Sides) -> Path:
    """A preset with no model for translations gives them its language-neutral one."""
    if languages.target_lang and (bilingual := SHIPPED / preset / TRANSLATIONS).exists():
        return bilingual
    own, neutral = SHIPPED / preset / languages.lang, SHIPPED / preset / NEUTRAL
    if preset == "large" and not own.exists():
        warn(f"the preset large does not serve '{languages}', so best is used")
        return _shipped_folder(DEFAULT_PRESET, languages)
    if languages.target_lang:
        if not neutral.exists():
            raise AligncomboError(
                f"the preset {preset} works within one language; for {languages}, use --preset best"
            )
        if preset == "fast":
            warn("the preset fast knows only the translations that it learns with --adapt")
        return neutral
    if own.exists():
        return own
    if not neutral.exists():
        codes = listed([path.name for path in own.parent.iterdir() if path.is_dir()])
        raise AligncomboError(f"the preset {preset} serves {codes} only; use --preset fast")
    warn(f"'{languages}' runs on the language-neutral model, whose accuracy on it is unmeasured")
    return neutral


def _joined(
    registry: Registry, catalogue: Catalogue[Any], stored: Mapping[str, store.Part]
) -> list[str]:
    """Where the model has one of a plugin's parts, the others were left out on purpose."""
    names = list(stored)
    for _, parts in registry.brought:
        own = [part.name for part in parts if catalogue.items.get(part.name) is part]
        if stored.keys().isdisjoint(own):
            names += own
    return names


def _by_plugin(options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    settings: dict[str, dict[str, Any]] = {}
    for key, value in options.items():
        name, dot, option = key.partition(".")
        if not dot:
            raise AligncomboError(f"the option {key!r} must name its aligner, as in edit.shifts")
        settings.setdefault(name, {})[option] = value
    return settings


def _recipes(
    catalogue: Catalogue[C],
    chosen: Sequence[str | C | type[C]] | None,
    stored: Mapping[str, store.Part],
    settings: Mapping[str, Mapping[str, Any]],
) -> list[Recipe[C]]:
    if isinstance(chosen, str):
        chosen = chosen.split(",")
    names = stored if chosen is None else [c if isinstance(c, str) else c.name for c in chosen]
    for name in names:
        if name in stored and stored[name].external and name not in catalogue.items:
            raise AligncomboError(
                f"the model was trained with another program's links as the aligner {name!r}; "
                f"pass its links for these pairs with --external {name}=LINKS"
            )
    recipes: dict[str, Recipe[C]] = {}
    for maker in map(catalogue.find, names):
        options = settings.get(maker.name, {})
        if part := stored.get(maker.name):
            if part.version != maker.version:
                warn(
                    f"the model was trained with version {part.version} of {title(maker)}, "
                    f"and this is {maker.version}; train it again for the best results"
                )
            options = {**part.options, **options}
            recipes[maker.name] = Recipe(maker, options, part.state, part.state_version)
        else:
            recipes[maker.name] = Recipe(maker, options)
    # The model's own order, so that results do not depend on the order of --aligners.
    order = dict.fromkeys([*stored, *recipes]) if recipes.keys() >= stored.keys() else recipes
    return [recipes[name] for name in order]


def build(
    made: Plan,
    validate: bool,
    threshold: float | None = None,
    trust: Mapping[str, Any] | None = None,
) -> Model:
    base = made.base if validate and made.base and made.base.validator else None
    if threshold is not None and not (base and 0 <= threshold <= 1):
        raise AligncomboError("--threshold takes a number from 0 to 1, and needs the validator")
    names = [recipe.maker.name for recipe in made.aligners]
    if trust and not base:
        raise AligncomboError("--trust has no effect without the validator")
    if base and not set(names) >= set(base.validated):
        raise AligncomboError(
            f"the validator of {made.name} was trained on {', '.join(base.validated)}, not on "
            f"{', '.join(names)}; make one with `aligncombo train GOLD --aligners "
            f"{','.join(names)} -o DIR`, or pass --no-validate"
        )
    aligners = [recipe.build(made.sides.shared) for recipe in made.aligners]
    model = Model(
        made.name, made.lang, aligners, extras=made.extras, target_lang=made.sides.target_lang
    )
    model.brought = made.brought
    # Without the validator, an aligner that was fitted on the gold still knows it.
    if made.base and any(
        a.supervised and r.state for a, r in zip(aligners, made.aligners, strict=True)
    ):
        model.seen = made.base.seen
    if base:
        model.groups = [recipe.build(made.sides.shared) for recipe in made.groups]
        model.validator, model.training, model.seen = base.validator, base.training, base.seen
        model.threshold = base.threshold if threshold is None else threshold
        by_name = dict(zip(names, aligners, strict=True))
        model.aligners = [by_name.pop(name) for name in base.validated]
        known = _stored_trusts(base, by_name) | given_trusts(trust or {}, list(by_name))
        welcome(model, by_name.values(), known)
    return model


def _stored_trusts(base: store.Stored, newcomers: Mapping[str, Aligner]) -> dict[str, Trust]:
    """A trust that was measured holds only for the same version, options and entries."""
    trusts = {}
    for name, aligner in newcomers.items():
        if (part := base.aligners.get(name)) and part.trust:
            is_unchanged = (part.version, part.options) == (aligner.version, aligner.options)
            is_extended = isinstance(aligner, Glossary) and aligner.is_extended
            if part.trust.given or (is_unchanged and not is_extended):
                trusts[name] = part.trust
    return trusts


def load_model(
    model: PathLike | None,
    lang: str | None,
    aligners: Sequence[AlignerChoice] | None = None,
    validate: bool = True,
    threshold: float | None = None,
    options: Mapping[str, Any] | None = None,
    plugins: Iterable[Extra] = (),
    glossary: GlossarySource | None = None,
    trust: Mapping[str, Any] | None = None,
) -> Model:
    if model is None and (validate or aligners is None):
        model = DEFAULT_PRESET
    groups = None if validate else ()
    made = plan(
        model,
        lang,
        aligners,
        groups,
        plugins,
        options,
        join=True,
        translations=True,
        glossary=glossary,
    )
    return build(made, validate, threshold, trust)
