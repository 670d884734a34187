"""The hooks that a plugin module may implement.

Name the module under the `aligncombo` entry-point group, or pass its file to `--plugin`.
"""

from collections.abc import Iterable

import pluggy

from aligncombo.plugin.base import Aligner, FeatureGroup

hookspec = pluggy.HookspecMarker("aligncombo")
hookimpl = pluggy.HookimplMarker("aligncombo")


@hookspec
def aligncombo_aligners() -> Iterable[type[Aligner]]:
    """Return the plugin's aligner classes.

    Users choose one by its `name`, which no other aligner may have. Every command imports
    every plugin, so keep heavy imports inside `prepare`.
    """
    return ()


@hookspec
def aligncombo_feature_groups() -> Iterable[type[FeatureGroup]]:
    """Return the plugin's feature group classes, which users name in `train --features`."""
    return ()
