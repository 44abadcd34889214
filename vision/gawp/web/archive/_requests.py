"""The small JSON bodies that the archive's routes take."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request

from gawp.common import GawpError

_LONGEST_REQUEST = 4000  # bytes

Model = TypeVar("Model", bound=BaseModel)


async def parsed(request: Request, model: type[Model]) -> Model:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LONGEST_REQUEST:
            break
    try:
        return model.model_validate_json(body)
    except ValidationError:
        raise GawpError("That request was not understood. Reload the page.") from None
