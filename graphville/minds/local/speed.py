"""How fast a build of llama.cpp runs a model."""

from pydantic import BaseModel


class Speed(BaseModel):
    """Tokens a second. `together` is writing in every slot at once."""

    reading: float
    writing: float
    together: float

    def seconds(self, read: float, written: float) -> float:
        """About half of a town's replies are written beside others."""
        return read / self.reading + written * (1 / self.writing + 1 / self.together) / 2
