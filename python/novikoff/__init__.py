"""A fast, exact perceptron toolkit with scikit-learn's interface."""

from novikoff import _core

__version__ = _core.version()

# The estimators need scikit-learn, whose import takes a second. The command must not wait for that,
# so they are imported when they are first used. Type checkers take this name for true.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from novikoff._public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "__all__" or not name.startswith("_"):
            from novikoff import _public

            globals().update({own: getattr(_public, own) for own in [*_public.__all__, "__all__"]})
        if name not in globals():
            raise AttributeError(f"module 'novikoff' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
