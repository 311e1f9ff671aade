"""Why a command was not carried out."""

import re
from dataclasses import dataclass
from typing import ClassVar, dataclass_transform


@dataclass_transform(eq_default=False)
class Refusal(Exception):
    """Each cause is a subclass, whose fields are the facts that its wording needs.

    `NoDraws` in pbem/features/play is worded by `no_draws` in mail_templates/refusals/play.j2.
    """

    message_goes_on: ClassVar[bool] = False
    """Whether the mail's message is still passed on. Otherwise it may give a plan away."""

    def __init_subclass__(cls) -> None:
        dataclass(eq=False)(cls)

    @property
    def cause(self) -> str:
        return re.sub("(?<=.)(?=[A-Z])", "_", type(self).__name__).lower()

    @property
    def wording(self) -> str:
        package = type(self).__module__.replace(".features.", ".").split(".")[1]
        return f"refusals/{package}.{self.cause}"

    @property
    def facts(self) -> dict[str, object]:
        return vars(self)

    def __str__(self) -> str:
        return self.cause
