"""Bounds on memory and on stored bytes. `python -m benchmarks.stress` measures them at size."""

import asyncio
import os
import random
import sys
import time
from contextlib import closing
from io import BytesIO

import psutil
import pytest
from PIL import Image
from pillow_heif import from_pillow

from adapters.stores.sheets.loader import Loader
from core.apart.room import Room, TooHeavy
from core.db.database import Database, DatabaseUnavailable
from core.egypt.cairo import system_clock
from core.turn import photos
from core.wording import controls, customer, importing
from tests.core.support.test_imports import ORDERS
from tests.core.turn.test_media import files_under, images_in, picture
from tests.standins.server import eventually

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def noise(side):
    pixels = random.Random(1).randbytes(side * side * 3)
    Image.frombytes("RGB", (side, side), pixels).save(data := BytesIO(), "JPEG", quality=90)
    return data.getvalue()


@on_linux
@pytest.mark.children
async def test_a_job_that_is_greedy_slow_or_crashes_ends_alone():
    room, limits = Room(), {"megabytes": 50, "seconds": 60}
    with pytest.raises(TooHeavy, match="over 50 MB"):
        await room.run(bytearray, 60 * 2**20, **limits)
    with pytest.raises(TooHeavy, match="seconds"):
        await room.run(time.sleep, 600, megabytes=50, seconds=0.01)
    with pytest.raises(TooHeavy, match="ended with"):
        await room.run(os.abort, **limits)
    with pytest.raises(ValueError, match="invalid literal"):
        await room.run(int, "x", **limits)
    assert await room.run(int, "7", **limits) == 7


@pytest.mark.children
async def test_jobs_take_turns(tmp_path):
    room, limits = Room(), {"megabytes": 50, "seconds": 60}
    endless = asyncio.create_task(room.run(time.sleep, 600, **limits))
    second = asyncio.create_task(room.run((tmp_path / "ran").touch, **limits))

    done, _ = await asyncio.wait([second], timeout=0.3)
    endless.cancel()
    await second

    assert not done and (tmp_path / "ran").exists()


@on_sqlite
@pytest.mark.children
async def test_a_child_gets_the_environment_without_the_settings(stopped_world, monkeypatch):
    monkeypatch.setenv("BOSTA_WEBHOOK_SECRET", "secret")
    monkeypatch.setenv("PGAPPNAME", "shop")
    rooms = []
    monkeypatch.setattr(
        "bot.wiring.Loader", lambda db, room: rooms.append(room) or Loader(db, room)
    )
    await stopped_world.start()

    for name, value in (("BOSTA_WEBHOOK_SECRET", None), ("PGAPPNAME", "shop")):
        assert await rooms[0].run(os.getenv, name, megabytes=50, seconds=60) == value


@on_linux
async def test_a_job_ends_with_a_service_that_is_killed(tmp_path):
    started = tmp_path / "started"
    job = f"import time; open({str(started)!r}, 'w'); time.sleep(600)"
    run = f"Room().run(exec, {job!r}, megabytes=50, seconds=600)"
    code = f"import asyncio; from core.apart.room import Room; asyncio.run({run})"
    with psutil.Popen([sys.executable, "-c", code]) as service:
        await eventually(started.exists)
        (child,) = service.children()
        service.kill()

    await eventually(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.children
async def test_an_outage_in_the_child_is_an_outage_for_its_caller(tmp_path):
    gone = Database(f"sqlite:///{tmp_path}/gone/hader.db")
    with closing(gone), pytest.raises(DatabaseUnavailable) as outage:
        await Loader(gone, Room()).load([("a.csv", b"")], system_clock(), dry_run=True)

    assert "_in_child" in outage.value.__notes__[0]


@on_linux
@on_sqlite
@pytest.mark.children
async def test_a_tiny_file_with_a_vast_picture_is_refused_and_the_next_is_seen(world):
    mona, vast = await world.customer(), picture((5000, 5000), "WEBP", lossless=True, method=0)

    (excuse,) = await mona.sends(world.telegram.photo(vast, mona.id))
    await mona.sends(world.telegram.photo(picture((4000, 3000)), mona.id))

    assert excuse.text == customer.ATTACHMENT["unseen"]
    assert [image.size for image in images_in(world.model.requests[-1])] == [(1280, 960)]


def test_a_photo_that_does_not_compress_still_comes_out_small():
    assert len(photos.as_small_jpeg(noise(1000))) <= photos.MOST_BYTES


def test_a_heic_is_upright_and_whole_after_being_reduced_in_bands(monkeypatch):
    monkeypatch.setattr(photos, "LONGEST_SIDE", 100)
    image, exif = Image.new("RGB", (400, 200), "red"), Image.Exif()
    image.paste("blue", (200, 0, 400, 200))
    exif[0x0112] = 6
    from_pillow(image).save(heic := BytesIO(), exif=exif.tobytes())

    small = Image.open(BytesIO(photos.as_small_jpeg(heic.getvalue())))

    assert small.size == (50, 100)
    assert small.getpixel((25, 1)) == pytest.approx((255, 0, 0), abs=10)
    assert small.getpixel((25, 98)) == pytest.approx((0, 0, 255), abs=10)


@on_linux
@on_sqlite
@pytest.mark.children
async def test_a_sheet_loads_in_a_child_and_one_past_its_memory_is_refused(
    stopped_world, monkeypatch
):
    world = stopped_world
    await world.start(sample=False)
    _, confirmation = await world.in_slack(world.slack.dm("", files=[ORDERS]))
    await world.in_slack(world.slack.press(confirmation, "confirm"))
    assert await world.rows("select number from orders") == [("77",)]

    monkeypatch.setattr("adapters.stores.sheets.loader.MEGABYTES", 10)
    (refusal,) = await world.in_slack(world.slack.dm("", files=[ORDERS]))

    assert importing.TOO_HEAVY in refusal.visible and not refusal.actions
    assert await world.rows("select id from files") == []


async def test_a_file_is_read_back_whole_from_its_pieces(stopped_world, monkeypatch):
    monkeypatch.setattr("core.mailbox.files._PIECE", len(ORDERS[2]) // 2)
    world = stopped_world
    await world.start(sample=False)

    _, confirmation = await world.in_slack(world.slack.dm("", files=[ORDERS]))
    await world.in_slack(world.slack.press(confirmation, "confirm"))

    assert await world.rows("select number, status from orders") == [("77", "shipped")]


async def test_her_oldest_photos_make_room_and_still_reach_staff(world, monkeypatch):
    monkeypatch.setattr("core.support.storage.MEGABYTES_IF_UNVERIFIED", 0.001)
    salma, mona, sent = await world.customer(), await world.customer(), picture(kind="PNG")
    for someone in (salma, mona, mona, mona):
        await someone.sends(world.telegram.photo(sent, someone.id))

    assert await world.rows("select id from files order by id") == [(1,), (4,)]
    assert [each.visible for each in world.slack.posted] == [controls.ACCOUNT_FILES_FULL]

    await mona.says("/human")
    first, second, stored = files_under(world, world.cards[-1])
    assert first == second == sent and stored == photos.as_small_jpeg(sent)


async def test_all_files_together_keep_to_the_quota_and_staff_hear_once(stopped_world):
    world, photo = stopped_world, noise(540)
    await world.start(HADER_FILES_MEGABYTES="1")
    for _ in range(8):
        someone = await world.customer()
        await someone.sends(world.telegram.photo(photo, someone.id))

    ((count, size),) = await world.rows("select count(*), sum(length(data)) from files")
    assert count < 7 and 2**20 - photos.MOST_BYTES < size <= 2**20
    assert len(images_in(world.model.requests[-1])) == 1
    assert [each.visible for each in world.slack.posted] == [controls.FILES_FULL.format(most=1)]


@on_sqlite
async def test_past_her_daily_limit_no_file_is_stored_but_staff_can_get_it(stopped_world):
    world = stopped_world
    await world.start(HADER_MESSAGES_PER_DAY="1")
    mona = await world.customer()
    await mona.says("أهلاً")

    (excuse,) = await mona.sends(world.telegram.photo(picture(), mona.id))
    assert excuse.text == customer.ATTACHMENT["not_kept"]
    assert not world.telegram.calls_to("getFile")

    await mona.presses(excuse, "human")
    assert files_under(world, world.cards[-1]) == [picture()]
    assert await world.rows("select id from files") == []
