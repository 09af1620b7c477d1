import pytest

from benchmarks.chaos.fleet import Blow
from benchmarks.chaos.run import Plan, run
from benchmarks.chaos.services import Send, mark
from benchmarks.chaos.verdict import Verdict, judge_chat

A, B, C = (mark(0, position) for position in range(3))
ODDS = {429: 0.04, 502: 0.04, "drop_before": 0.02, "drop_after": 0.06}
# With this seed every fault strikes a first request. No send is cut before it arrives, since a
# blow on its one repeat would lose the reply: that limit is documented, and has its own test.
SMALL = Plan(
    seed=6778,
    chats=10,
    messages_each=6,
    buyers=5,
    pieces_each=8,
    round_seconds=1.2,
    processes=2,
    kills=1,
    lease_seconds=3,
    odds=ODDS,
)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_nothing_is_lost_in_a_small_chaos_run(database_url, tmp_path, postgres):
    verdict = await run(SMALL, database_url, tmp_path, postgres)

    assert not any(verdict.faults.values()), f"\n{verdict}"
    assert verdict.figures["messages"] == 65
    assert (verdict.figures["orders"], verdict.figures["buyers turned away"]) == (3, 2)
    assert verdict.figures["buyers who pressed"] == SMALL.buyers
    assert verdict.figures["faults in a WhatsAppChat"]
    assert verdict.figures["replies by the model"] >= SMALL.chats
    assert verdict.figures["arrived twice"]
    assert all(verdict.figures[f"injected {fault}"] for fault in ODDS)


@pytest.mark.parametrize(
    ("replies", "found"),
    [
        ([A, f"{B} {C}"], set()),
        ([A, "معلش", C], set()),
        ([A, C], {"unanswered"}),
        (["معلش", A, B], {"unanswered"}),
        ([B, A, C], {"out of order"}),
        ([A, f"{A} {B}", C], {"answered twice"}),
        ([A, A, B, C], set()),
        ([A, A, A, B, C], {"arrived three times"}),
        ([A, B, B, C], {"repeated without cause"}),
        ([A, B, C, C], set()),
    ],
)
def test_the_verdict_finds_each_kind_of_fault(replies, found):
    sends = [Send(A, "drop_after", at=0), Send(B, None, at=10), Send(C, None, at=20)]
    verdict = Verdict()

    judge_chat(verdict, [A, B, C], replies, sends, [Blow(20.1, 20.2)])

    assert set(+verdict.faults) == found
