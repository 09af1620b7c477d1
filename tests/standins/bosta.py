"""A strict stand-in for Bosta, built from integrators' reports of how it answers."""

from collections import deque
from datetime import UTC

import aiohttp
from aiohttp import web

from tests.standins.server import StandIn

KEY = "0f3b5c7d9e1a2b4c6d8e0f1a3b5c7d9e"
SECRET = "a-long-secret-for-webhooks"

# Bosta labels a returned parcel "Delivered" too.
_LABELS = {10: "Pickup requested", 45: "Delivered", 46: "Delivered", 47: "Exception"}


class FakeBosta(StandIn):
    """Takes a Read key: it answers for one parcel at a time, and refuses every write.

    `asked` lists the numbers asked for. `fail(*statuses)` spends one on each next request.
    """

    def __init__(self, clock):
        self.clock, self.parcels, self.asked = clock, {}, []
        self._faults = deque()

    def environment(self):
        return {
            "BOSTA_API_KEY": KEY,
            "BOSTA_WEBHOOK_SECRET": SECRET,
            "BOSTA_API_URL": f"{self.url}/api/v2",
        }

    def add(self, tracking, phone, code=10, *, reference=None, kind="Send"):
        self.parcels[tracking] = {
            "_id": f"id{tracking}",
            "trackingNumber": tracking,
            "businessReference": reference,
            "cod": 685,
            "receiver": {"phone": f"+2{phone}"},
            "type": {"value": kind},
            "state": {"deliveryTime": None, "waitingForBusinessAction": False},
            "timeline": [{"value": "delivered", "code": 45, "done": False}],
        }
        self.move(tracking, code)

    def move(self, tracking, code, **state):
        parcel, now = self.parcels[tracking], self.clock().astimezone(UTC)
        parcel["state"] |= {"code": code, "value": _LABELS.get(code, "Processing"), **state}
        parcel["updatedAt"] = f"{now:%a %b %d %Y %H:%M:%S} GMT+0000 (Coordinated Universal Time)"
        if code == 45:
            parcel["state"]["deliveryTime"] = _iso(now)

    def fail_visit(self, tracking, reason, next_attempt=None):
        """The newest is listed first, since their order can't be relied on."""
        visit = {"code": reason, "reason": "Retry delivery", "time": _iso(self.clock())}
        visit |= {"scheduledAt": _iso(next_attempt)} if next_attempt else {}
        earlier = self.parcels[tracking]["state"].get("exception", [])
        self.move(tracking, 47, exception=[visit, *earlier])

    def fail(self, *statuses):
        self._faults.extend(statuses)

    async def webhook(self, url, tracking, *, secret=SECRET, state=45):
        body = {"_id": f"id{tracking}", "trackingNumber": tracking, "state": state, "type": "SEND"}
        headers = {"Authorization": secret} if secret else {}
        async with aiohttp.request("POST", url, json=body, headers=headers) as response:
            return response.status

    def routes(self):
        return [web.route("*", "/api/v2/deliveries/business/{tracking}", self._delivery)]

    async def _delivery(self, request):
        self.asked.append(tracking := request.match_info["tracking"])
        if request.headers.get("Authorization") != KEY:  # bare, with no "Bearer"
            return _error(401)
        if request.method != "GET":
            return _error(403)
        if self._faults:
            return _error(self._faults.popleft())
        if tracking not in self.parcels:
            return _error(400)
        data = self.parcels[tracking]
        return web.json_response({"success": True, "message": "Done.", "data": data})


def _iso(moment):
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.000Z"


def _error(status):
    return web.json_response({"success": False, "message": "No.", "errorCode": 1}, status=status)
