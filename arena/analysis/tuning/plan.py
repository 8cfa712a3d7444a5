"""What a tuning run is to do, which is settled before its first hand and stored with it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.options.tuning import Parameter
from arena.plugins.spec import OptionValue
from storage.records import EventRecord

Setting = tuple[OptionValue, ...]  # a value for each parameter


class Stage(NamedTuple):
    """A round of the search, or the measurement after it. No two share a deal."""

    tables: int
    deals: range


class Plan(NamedTuple):
    bot: str  # the label of the untuned bot
    typed: str  # what names it on a command line, or nothing for an object
    against: list[str]  # labels. With none, it plays itself untuned, or at one seat alone
    parameters: list[Parameter]
    rounds: list[Stage]
    measurement: Stage

    @classmethod
    def of(cls, event: EventRecord) -> "Plan":
        stored = event.settings["plan"]
        *rounds, last = (Stage(tables, range(*deals)) for tables, *deals in stored["stages"])
        parameters = [Parameter(*each) for each in stored["parameters"]]
        return cls(stored["bot"], stored["typed"], stored["against"], parameters, rounds, last)

    def as_json(self) -> dict[str, Any]:
        names = {name: getattr(self, name) for name in ("bot", "typed", "against", "parameters")}
        return names | {"stages": [(x.tables, x.deals.start, x.deals.stop) for x in self.stages]}

    @property
    def stages(self) -> list[Stage]:
        return [*self.rounds, self.measurement]

    def candidates_in(self, stage: Stage) -> int:
        return stage.tables // (len(self.against) or 1)

    def tables_in(self, stage: Stage, stored: Sequence[int]) -> Sequence[int]:
        """Pick a stage's tables from all those stored. Each stage stores its own as it begins."""
        before = sum(each.tables for each in self.stages[: self.stages.index(stage)])
        return stored[before : before + stage.tables]

    def options_of(self, setting: Setting) -> dict[str, OptionValue]:
        return {each.name: value for each, value in zip(self.parameters, setting, strict=True)}

    def setting_of(self, options: Mapping[str, OptionValue]) -> Setting:
        return tuple(options[each.name] for each in self.parameters)
