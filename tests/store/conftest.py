from tests.store.world import world

__all__ = ["world"]
