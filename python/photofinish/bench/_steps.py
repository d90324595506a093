"""What the decorators leave on a function, for `register` to apply."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from photofinish.bench._native import Benchmark, State

Function = TypeVar("Function", bound=Callable[[State], object])
Arguments = ParamSpec("Arguments")
Step = Callable[[Benchmark], object]
ATTRIBUTE = "_photofinish_steps"


class Decorator(Protocol):
    def __call__(self, fn: Function, /) -> Function: ...


def steps_of(fn: object) -> tuple[Step, ...]:
    return tuple(getattr(fn, ATTRIBUTE, ()))


def decorator_for(
    method: Callable[Concatenate[Benchmark, Arguments], Benchmark],
) -> Callable[Arguments, Decorator]:
    def with_arguments(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Decorator:
        def step(benchmark: Benchmark) -> None:
            method(benchmark, *args, **kwargs)

        def decorate(fn: Function, /) -> Function:
            # Decorators are applied from the bottom up, and their steps go from the top down.
            setattr(fn, ATTRIBUTE, (step, *steps_of(fn)))
            return fn

        return decorate

    return with_arguments
