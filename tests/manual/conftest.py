from tests.netkeel.conftest import storeless, write

__all__ = ["storeless", "write"]
