"""The players' clocks. They run on club time, which `uptime.py` keeps."""

from dataclasses import dataclass, field

from pbem.club.terms import Terms

HOUR = 3600
DAY = 24 * HOUR


@dataclass
class Clock:
    banks: list[float]
    """Seconds for each seat, as of `since`."""
    since: float | None = None
    """When the clock of the seat to move starts or started; None until its mail has left."""
    reminders: list[float] = field(default_factory=list)
    """Seconds before the deadline at which to remind, the earliest first."""
    held: bool = False
    """A live clock in a tournament waits until its players are there at the same time."""
    before_moves: list[int] = field(default_factory=list)
    """For each of the latest moves, the seconds with which its player began that turn."""

    @classmethod
    def of(cls, terms: Terms) -> "Clock | None":
        bank = 60 * terms.minutes if terms.minutes else DAY * (terms.days or 0)
        return cls([float(bank)] * 2) if bank else None

    def left(self, seat: int, now: float) -> float:
        """What the seat to move has left."""
        used = 0.0 if self.since is None else max(0.0, now - self.since)
        return max(0.0, self.banks[seat] - used)

    def start(self, seat: int, at: float, terms: Terms) -> None:
        self.since = at
        if terms.is_live:
            return
        bank = self.banks[seat]
        ahead = {float(days * DAY) for days in (3, 1) if days * DAY <= bank / 2} or {bank / 3}
        if terms.nag_days and terms.nag_days * DAY < bank:
            ahead.add(bank - terms.nag_days * DAY)
        self.reminders = sorted(ahead, reverse=True)

    def stop(self, seat: int, now: float) -> None:
        self.banks[seat] = self.left(seat, now)
        self.since = None
        self.reminders = []

    def stop_for_move(self, seat: int, now: float) -> None:
        self.before_moves.append(round(self.banks[seat]))
        self.stop(seat, now)

    def reward_move(self, seat: int, terms: Terms) -> None:
        if terms.is_live:
            self.banks[seat] += terms.increment
        else:
            self.banks[seat] = min(self.banks[seat] + terms.gain * DAY, terms.cap * DAY)

    def add(self, seat: int, seconds: float, movers: list[int]) -> None:
        """It outlasts an undo. `movers` has the seat of each move so far."""
        self.banks[seat] += seconds
        for back in range(-len(self.before_moves), 0):
            self.before_moves[back] += round(seconds) if movers[back] == seat else 0

    def take_back(self, seats: list[int], terms: Terms) -> None:
        """Stop, and go back to before the last moves, which were made by these seats."""
        self.since, self.reminders = None, []
        for seat in reversed(seats):
            if self.before_moves:
                self.banks[seat] = self.before_moves.pop()
        if terms.gain == terms.cap:  # With a fixed time for each move, it gets all of that again.
            self.banks = [max(bank, terms.cap * DAY) for bank in self.banks]

    def pause_until(self, seat: int, now: float, until: float) -> None:
        if self.since is not None:
            self.banks[seat] = self.left(seat, now)
            self.since = until

    def next_alarm(self, seat: int) -> float | None:
        if self.since is None:
            return None
        return self.since + self.banks[seat] - (self.reminders[0] if self.reminders else 0)
