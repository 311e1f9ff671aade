from contextlib import closing

from pbem.club.outgoing import Outgoing
from pbem.store.space import allow_shrinking, shrink_a_little
from pbem.store.store import Store


def test_the_room_of_a_backlog_is_given_back(tmp_path):
    def megabytes():
        return sum(file.stat().st_size for file in tmp_path.glob("pbem.db*")) / 2**20

    with closing(Store.open(tmp_path)) as store:
        allow_shrinking(store)
        with store.transaction():
            for _ in range(200):
                store.outbox.add(Outgoing("a@x", bytes(60_000), player=1), 0)
        with store.transaction():
            store.outbox.drop_for(1)
        assert megabytes() > 20
        while shrink_a_little(store):
            pass
        assert megabytes() < 3
