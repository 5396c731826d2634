"""Spreadsheets, in and out."""

import random
import socket
import struct
from pathlib import Path

import pytest
from harness import real, rows_of, spec

SOLVENT = {"name": "Solvent", "type": "categorical", "values": ["Éther", "=water"]}
LAB = spec(real("temp", 0, 2000), SOLVENT)
CLEAN = "temp,Solvent,y\n20.5,Éther,1.234\n1500,=water,-3\n"


def contents(study):
    return [(trial["params"], trial["results"]) for trial in study.trials()]


@pytest.mark.parametrize(
    ("body", "query"),
    [
        (CLEAN, ""),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), ""),
        (CLEAN.replace("\n", "\r").rstrip(), ""),
        (CLEAN.replace(",", ";").replace(".", ","), ""),
        (CLEAN.replace(",", "\t"), ""),
        (CLEAN.upper().replace(",", " , "), ""),
        ("Yields, May\ny\n,,\n" + CLEAN.replace("\n", "\n\n,,\n"), ""),
        (CLEAN.replace("1500", '"1,500.0"').replace("-", "\u2212"), ""),
        (CLEAN.replace("\n1500", "\ntemp,Solvent,y\n1500"), ""),
        (CLEAN.replace("1500", '"1,500"'), "?decimal=point"),
        ("temp;Solvent;y\n20,5;Éther;1,234\n1.500;=water;-3\n", "?decimal=comma"),
        (CLEAN.encode("cp1252"), "?charset=windows-1252"),
        (CLEAN.encode("utf-16"), "?charset=utf-16"),
    ],
)
def test_files_as_people_save_them(create, body, query):
    study = create(LAB)
    assert study.tell(body, query)["warnings"] == []
    assert contents(study) == [
        ({"temp": 20.5, "Solvent": "Éther"}, {"y": 1.234}),
        ({"temp": 1500, "Solvent": "=water"}, {"y": -3}),
    ]


@pytest.mark.parametrize(
    ("body", "code", "field", "word"),
    [
        (CLEAN.encode("cp1252"), "undecodable_text", "line 2", "charset="),
        (CLEAN.replace("1500", '"1,500"'), "ambiguous_value", "line 3, column temp", "decimal="),
        ("temp;Solvent;y\n1.500;Éther;2,5\n", "ambiguous_value", "line 2, column temp", "1.500"),
        (CLEAN.replace("-3", "3,5"), "malformed_csv", "line 3", "4 cells"),
        (CLEAN.replace("Éther", '"Éther'), "malformed_csv", "line 2", "quote"),
        (CLEAN.replace("-3", "85%"), "invalid_value", "line 3, column y", "85%"),
        (CLEAN.replace("=water", "water"), "invalid_value", "line 3, column Solvent", "=water"),
        (CLEAN.replace(",y", ",y,Y"), "ambiguous_value", "line 1, column Y", "twice"),
        (CLEAN.replace(",y", ",yield"), "missing_value", "line 2, column y", "missing"),
    ],
)
def test_doubtful_files_are_refused_with_their_place(create, body, code, field, word):
    study = create(LAB)
    assert study.call("POST", "/tell", body).refused(422, code, word) == field
    assert study.counts() == {}


def test_a_plate_goes_out_and_comes_back(create):
    study = create(LAB)
    header, *rows = study.call("POST", "/ask", "count=3", {"Accept": "text/csv"}).text.splitlines()
    filled = f"{header},origin,junk\n{rows[0]}1.5,Kim,j\n{rows[1]}\n{rows[2]}2.5\n"
    dry = study.tell(filled, "?ignore=junk&dry_run=true")
    assert study.counts() == {"pending": 3}
    assert len(dry["warnings"]) == 1 and "origin" in dry["warnings"][0]
    first = study.tell(filled, "?ignore=junk")["trials"][0]
    assert (first["extra"], first["asked"]) == ({"origin": "Kim"}, None)
    assert study.counts() == {"pending": 1, "completed": 2}


def test_an_export_imports_bit_for_bit_and_runs_no_formula(create):
    awkward = spec(real("origin", -1, 1), SOLVENT | {"name": "+s"}, outputs=[{"name": "a,b"}])
    source, copy, merged = create(awkward), create(awkward), create(awkward | {"seed": 2})
    rng = random.Random(0)
    source.ask(count=4, key="-plate", worker="@me")
    source.tell(id=1, status="failed")
    source.tell(id=2, params={"origin": -0.0}, results={"y": 5e-324, "a,b": None})
    source.call("PATCH", "/trials/3", {"status": "cancelled"}).ok()
    for note in "=1+1", "'=1", "'tis", ' a;"b"\r\n\tc ', "\t-1", "1,5", "NA":
        (y,) = struct.unpack("d", struct.pack("Q", rng.getrandbits(62)))
        params = {"origin": rng.random(), "+s": "=water"}
        details = {"errors": {"y": 0.1}, "gradients": {"y": {"origin": y}}, "extra": {"k": [note]}}
        source.tell(params=params, results={"y": y, "a,b": -y}, note=note, **details)

    exported = source.export()
    for row in rows_of(exported):
        texts = [*row, row["'+s"], row["note"], row["worker"], row["key"]]
        assert not any(text.lstrip(" ").startswith(tuple("=+-@\t\r")) for text in texts)
    copy.tell(exported)
    assert copy.export() == exported
    for told, original in zip(copy.trials(), source.trials(), strict=True):
        assert told == original | {"history": [], "predicted": None}

    merged.ask(count=2)
    merged.tell(exported)
    assert contents(merged)[2:] == contents(source)
    for study in source, copy, merged:
        assert study.tell(exported)["duplicates"] == 11


def test_a_stalled_export_of_a_large_study_holds_nothing_up(start):
    daemon = start()
    study = daemon.create("large", spec())
    study.tell("x,y\n" + "".join(f"{i / 1e5},{i % 997}\n" for i in range(100_000)))
    assert study.status()["best"]["id"] == 1
    stalled = daemon.connect()
    stalled.connect()
    stalled.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
    stalled.request("GET", study.path + "/trials?format=csv")
    export = stalled.getresponse()

    for i in range(30):  # 30 MB in all, which a pinned log would have to hold
        study.tell(params={"x": 0.5}, results={"y": -i}, note="n" * 1_000_000)
    assert Path(f"{daemon.database}-wal").stat().st_size < 16 << 20
    ids = [int(line.split(b",", 1)[0]) for line in export.read().splitlines()[1:]]
    assert ids == list(range(1, 100_031))
    assert 0 <= study.ask()[0]["params"]["x"] <= 1
