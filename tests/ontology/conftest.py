from tests.kb.conftest import bench

__all__ = ["bench"]
