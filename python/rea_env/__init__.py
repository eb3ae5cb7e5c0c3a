"""rea's bundles as Gymnasium environments. The `rea` program on PATH runs and grades them."""

import gymnasium

from rea_env.desktop import ENV_ID, DesktopEnv
from rea_env.errors import PoolError, ReaError

__all__ = ["DesktopEnv", "PoolError", "ReaError"]

gymnasium.register(ENV_ID, entry_point="rea_env:DesktopEnv", nondeterministic=True)
