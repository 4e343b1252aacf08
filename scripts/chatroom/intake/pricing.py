"""The models that a request names, and the budget that they are held to."""

from msgspec.structs import replace

from chatroom import backends
from chatroom.engine.models import Model, Price
from chatroom.errors import BadInput
from chatroom.intake.request import DEFAULT_BUDGET, Request


def is_billed(model: Model) -> bool:
    return not (model.hosted or model.on_plan)


def unpriced(models: list[Model]) -> list[str]:
    return list(dict.fromkeys(model.name for model in models if is_billed(model) and not model.prices))


def models_for(request: Request, current: list[Model] | None = None) -> list[Model]:
    """`current` are those of a debate that is being continued, which stay unless the request names others."""
    models = current if current and not request.model else backends.resolve(request.model, request.hosted)
    if request.price:
        if not unpriced(models):
            raise BadInput("--price is for a model whose price is unknown, and none is named. Leave it out.")
        price_in, price_out = request.price
        prices = (Price(0, price_in, price_out, price_in, price_in),)
        models = [replace(model, prices=prices) if unpriced([model]) else model for model in models]
    if request.budget and (names := unpriced(models)):
        raise BadInput(
            f"A budget cannot be kept, because the price of {', '.join(names)} is unknown. "
            "Give it with --price IN,OUT in US dollars per million tokens, or --price 0,0 for a free server."
        )
    return models


def budget_for(models: list[Model], wanted: float | None) -> float | None:
    if all(model.hosted for model in models):
        return None
    return wanted or DEFAULT_BUDGET
