"""One-line explanations of pydantic's errors."""

from pydantic import ValidationError


def first_problem(error: ValidationError) -> str:
    problem = error.errors(include_url=False)[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"`{place}`: {message}" if place else message
