"""What a scenario may say of its items, and of the stock in a place."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from graphville.scenario.part import Part
from graphville.scenario.recurring import in_minutes
from graphville.scenario.values import MOST_HOURS, Count, Name, Price
from graphville.world.things import MOST_THINGS


class Item(Part):
    used_up: bool = Field(False, description="Whether using one uses it up.")


class Regrowth(Part):
    every: Annotated[int, BeforeValidator(in_minutes, json_schema_input_type=int | str)] = Field(
        ge=1, le=60 * MOST_HOURS, description="From the start: minutes, or like day or 2 hours."
    )
    by: Count = Field(0, description="How many are added.")
    times: float = Field(1, ge=1, le=1000, description="What the count is multiplied by first.")
    up_to: Count = MOST_THINGS
    needs: Count = Field(0, description="With fewer left than this, it does not grow.")

    @model_validator(mode="after")
    def _grows(self) -> "Regrowth":
        if not self.by and self.times == 1:
            raise ValueError("needs `by` or `times`, as in {every: 60, by: 5}.")
        return self


class Supply(Part):
    """One item of a stock. A number alone is its count."""

    count: Count
    price: Price = Field({}, description="For each: a number of `coin`, or items with counts.")
    owner: Name | None = Field(None, description="Who is paid, and alone may take or split it.")
    once: bool = Field(False, description="Each person has one turn at it until it next grows.")
    split: bool = Field(False, description="It is had only by a split that another accepts.")
    grows: Regrowth | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_count(cls, data: Any) -> Any:
        return {"count": data} if isinstance(data, int | float | str) else data

    @model_validator(mode="after")
    def _is_had_in_one_way(self) -> "Supply":
        if self.split and self.price:
            raise ValueError("has both `split` and a `price`. Remove one.")
        return self
