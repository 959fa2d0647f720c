"""25 members, each on a review of their own, against gunicorn on loopback."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from requests import Response

from benchmarks.measuring import duration, megabytes, print_table, processor_seconds, returns_file
from tests.support.server import SECURED, Client, serving

USERS, MOVES_A_SECOND, SECONDS = 25, 2, 60
SETTLE_SECONDS = 0.15  # as in assets/view.js


def is_own(answer: Response, number: int) -> bool:
    return answer.ok and 0 < answer.content.count(b"Fund ") == answer.content.count(b"Fund %d-" % number)


def member(
    client: Client, number: int, view: dict, length: int, first_year: float
) -> tuple[list[float], int, int]:
    """Each move's wait for its figures, the drawings asked for, and the answers that were not its own.

    It asks as a page does: for one drawing at a time, of the latest move, and for the table and the
    explanation once the hand has rested. So a slow server meets no growing queue. No length is asked twice.
    """
    dues = time.perf_counter() + (number / USERS + np.arange(length * MOVES_A_SECOND)) / MOVES_A_SECOND
    waits: list[float] = []
    drawings, wrong, tables = 0, 0, []

    def fill_in(moved: dict) -> bool:
        return is_own(client.call("review-settled", {"review-settled": moved}), number)

    with ThreadPoolExecutor(2) as meanwhile:
        while (answered := len(waits)) < dues.size:
            time.sleep(max(dues[answered] - time.perf_counter(), 0))
            made = max(int(dues.searchsorted(time.perf_counter())), answered + 1)
            moved = view | {"years": first_year + made / 100}
            drawings += 1
            wrong += not is_own(client.draw(moved), number)
            waits += list(time.perf_counter() - dues[answered:made])  # from when the hand moved
            if made == dues.size or time.perf_counter() + SETTLE_SECONDS < dues[made]:
                time.sleep(SETTLE_SECONDS)
                tables.append(meanwhile.submit(fill_in, moved))
    return waits, drawings, wrong + sum(not table.result() for table in tables)


def heavy_work(client: Client, view: dict, length: int) -> None:
    end = time.perf_counter() + length
    while time.perf_counter() < end:
        client.session.get(f"{client.url}download/pack.html", params=view).raise_for_status()
        for done in range(3):
            client.call(
                "mcmc-next", {"mcmc-next": {"done": done, "failed": 0}, "evidence-view": view}
            ).raise_for_status()


def run() -> None:
    with (
        serving(SECURED, workers=2, stderr=subprocess.DEVNULL) as (url, process),
        ThreadPoolExecutor(USERS + 1) as pool,
    ):
        analyst, views = Client(url, "analyst"), []
        for number in range(USERS):
            analyst.upload(returns_file(50, seed=number))
            views.append(analyst.saved_view(f"Review {number}"))
        clients = [Client(url, "member") for _ in range(USERS)]

        def phase(name: str, length: int, first_year: float, busy: bool = False) -> list[str]:
            before, spent = megabytes(process.pid), processor_seconds(process.pid)
            other = pool.submit(heavy_work, analyst, views[1], length * busy)
            runs = [pool.submit(member, clients[n], n, views[n], length, first_year) for n in range(USERS)]
            waits, drawings, wrong = zip(*(done.result() for done in runs), strict=True)
            other.result()
            return [
                name,
                f"{np.size(waits):,}",
                f"{sum(drawings):,}",
                str(sum(wrong)),
                *map(duration, np.quantile(waits, [0.5, 0.95, 1])),
                duration((processor_seconds(process.pid) - spent) / sum(drawings)),
                f"{before:.0f} to {megabytes(process.pid):.0f} MB",
            ]

        phases = (
            ("Opening, first 10 s", 10, 2),
            ("Sliders, 60 s", SECONDS, 4),
            ("With packs and MCMC running, 30 s", 30, 6, True),
        )
        print_table(
            [
                "Phase",
                "Moves",
                "Drawings",
                "Errors or others' data",
                "Median",
                "p95",
                "Longest",
                "Server's CPU a drawing",
                "Server's memory",
            ],
            (phase(*each) for each in phases),
        )
