"""The server, as a client that is not a browser finds it."""

import asyncio
import http.client
import json
import socket
import struct
import sys
import time
from pathlib import Path

import aiohttp
import pytest


def get(watch, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", watch.port, timeout=30)
    try:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status
    finally:
        connection.close()


def talk(watch, conversation):
    async def connected():
        async with (
            asyncio.timeout(90),
            aiohttp.ClientSession() as session,
            session.ws_connect(watch.address + "socket") as tab,
        ):
            await conversation(tab)

    asyncio.run(connected())


async def until(tab, topic, is_wanted=lambda message: True):
    async for received in tab:
        if received.type is aiohttp.WSMsgType.BINARY:
            await tab.send_json({"do": "drawn"})
            build, frame = struct.unpack_from("<2I", received.data)
            message = {"topic": "picture", "build": build, "frame": frame}
        else:
            message = received.json()
        if message["topic"] == topic and is_wanted(message):
            return message
    raise AssertionError("the server closed the connection")


def test_only_the_pages_own_files_are_served_and_only_to_the_page(watch):
    home = f"/{watch.token}/"
    assert [get(watch, home + name) for name in ("", "main.js", "theme.css")] == [200] * 3
    assert get(watch, home, Host=f"localhost:{watch.port}") == 200
    assert get(watch, home.removesuffix("/")) == 302
    for path in "/", "/main.js", "/socket", f"/{watch.token[:-1]}/", "/%C3%A9/", "/wrong/socket":
        assert get(watch, path) == 403
    for path in home, home + "socket":
        assert get(watch, path, Host=f"other.invalid:{watch.port}") == 403
        for origin in "http://other.invalid", "null", f"http://127.0.0.1:{watch.port + 1}":
            assert get(watch, path, Origin=origin) == 403
    for name in (
        "kit.toml",
        "../server.py",
        "..%2Fserver.py",
        "%00",
        str(Path("kit.toml").resolve()),
    ):
        assert get(watch, home + name) == 404
    with socket.create_connection(("127.0.0.1", watch.port)) as raw:
        raw.sendall(b"\x16\x03 not HTTP\r\n\r\n")
        assert b" 400 " in raw.recv(100)


def test_a_free_port_is_used_and_a_busy_one_is_left(start):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        first = start("--no-browser", "--no-tests", "--port", str(port))
    second = start("--no-browser", "--no-tests", "--port", str(port))
    assert first.port != port == second.port
    assert first.token != second.token
    assert f"Port {port} is not free" in first.said


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_a_browser_opens_only_if_it_is_wanted_and_there_is_a_display(start, save, monkeypatch):
    browser = save("browser", '#!/bin/sh\necho noise; echo "$1" >> opened')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser.resolve()))
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)
    start("--no-tests")
    monkeypatch.setenv("DISPLAY", ":77")
    start("--no-tests", "--no-browser")
    watch, opened = start("--no-tests"), Path("opened")
    for _ in range(600):
        if opened.exists() and opened.read_text():
            break
        time.sleep(0.05)
    assert opened.read_text().split() == [watch.address]


BAD_REQUESTS = [
    "{",
    "[" * 20_000,
    "null",
    {"do": "fly"},
    {"do": "step", "unit": ["mile"]},
    {"do": "keys", "held": [{}]},
    {"do": "toggle", "file": "kit.toml", "line": 1},
    {"do": "toggle", "file": "main.asm", "line": 10**30},
    {"do": "break", "kind": "code", "text": "main.asm:" + "9" * 5000},
    {"do": "break", "kind": "code", "text": "\0\ud800:1"},
    {"do": "break", "kind": "beam", "text": "1, 2, 3"},
    {"do": "break", "kind": "beam", "text": "-1"},
    {"do": "break", "kind": "write", "text": "1.5"},
    {"do": "memory", "text": "$10000"},
    {"do": "memory", "text": " "},
    {"do": "remove", "index": 0},
    {"do": "go", "frame": 10**30, "clock": None},
    {"do": "go", "frame": -1, "clock": 0},
    {"do": "keep", "text": "../main"},
    {"do": "scene", "name": "../main"},
    {"do": "loop", "text": "Idel"},
    {"do": "time", "text": "Idle.."},
]


def test_a_bad_request_is_refused_and_the_machine_goes_on(watch):
    async def conversation(tab):
        await until(tab, "state")
        for request in BAD_REQUESTS:
            await tab.send_str(request if isinstance(request, str) else json.dumps(request))
            assert (await until(tab, "refusal"))["text"]
        await tab.send_json({"do": "memory", "text": "$FFFE"})
        state = await until(tab, "state", lambda state: state["memory"]["start"])
        assert (len(state["memory"]["bytes"]), state["paused"]) == (2, False)

    talk(watch, conversation)


def test_the_machine_waits_for_a_tab_and_a_stalled_tab_gets_the_last_save(watch):
    async def conversation(tab):
        assert (await until(tab, "picture"))["frame"] < 25
        for save in range(60):  # while this tab reads nothing
            watch.save("EQU 1", f"EQU 1 ; {save}" + ("\n;" + " long" * 1000) * 40)
            while save % 2 and not watch.report()["ok"]:
                pass
        watch.save("    reti", "    swap b\n    swap b\n    reti ; the last")
        while watch.report()["handlers"][0]["cycles"]["max"] != 80:
            pass
        last = await until(
            tab,
            "program",
            lambda each: any("the last" in file["lines"][-1] for file in each["edited"]),
        )
        await until(tab, "picture", lambda picture: picture["build"] == last["build"])

    time.sleep(1)
    talk(watch, conversation)


def test_a_long_replay_shows_progress_and_gives_way_to_a_newer_save(start):
    async def conversation(tab):
        await until(tab, "state")
        for request in {"do": "go", "frame": 1500, "clock": None}, {"do": "pin"}:
            await tab.send_json(request)
        await until(tab, "state", lambda state: state["recording"]["pin"])
        watch.save("    halt", "    nop")  # which is slower to run
        assert (await until(tab, "progress", lambda each: each.get("goal")))["goal"] == 1500
        watch.save("EQU 1", "EQU 2")
        state = await until(tab, "state", lambda state: state["build"] == 3)
        assert (state["frame"], state["paused"]) == (1500, True)

    watch = start("--no-browser", "--no-tests", "--no-slack", "--frames", "1500")
    talk(watch, conversation)


def test_a_crash_pauses_the_machine_at_its_line(watch):
    async def conversation(tab):
        watch.save("    reti", "    db $D3")
        state = await until(tab, "state", lambda state: state["stop"])
        assert "illegal opcode" in state["stop"]["text"]
        assert state["stop"]["source"]["line"] == 24
        await tab.send_json({"do": "timeline", "shown": True})
        await until(tab, "timeline")
        await tab.send_json({"do": "back", "unit": "frame"})
        assert not (await until(tab, "state", lambda each: each["clock"] < state["clock"]))["stop"]

    talk(watch, conversation)
