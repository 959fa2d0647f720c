"""25 members, each on a review of their own, against gunicorn on loopback."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.measuring import duration, megabytes, print_table, returns_file, summary_file
from tests.support.server import SECURED, Client, serving

USERS, MOVES_A_SECOND, SECONDS = 25, 2, 60


def member(
    client: Client, number: int, view: dict, length: int, first_year: float
) -> list[tuple[float, bool]]:
    """Each move asks for the figures and then for the table, as a page does, at a length that is new."""
    start, results = time.perf_counter() + number / USERS / MOVES_A_SECOND, []
    for move in range(length * MOVES_A_SECOND):
        due = start + move / MOVES_A_SECOND
        time.sleep(max(due - time.perf_counter(), 0))
        moved = view | {"years": first_year + move / 100}
        answer = client.draw(moved)
        waited = time.perf_counter() - due  # from when the hand moved, so that a queue counts
        time.sleep(0.15)
        table = client.call("review-settled", {"review-settled": moved})
        own = all(
            each.ok and 0 < each.content.count(b"Fund ") == each.content.count(b"Fund %d-" % number)
            for each in (answer, table)
        )
        results.append((waited, own))
    return results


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
            analyst.upload(returns_file(50, 60, seed=number) if number % 2 else summary_file(50, number))
            views.append(analyst.saved_view(f"Review {number}"))
        clients = [Client(url, "member") for _ in range(USERS)]

        def phase(name: str, length: int, first_year: float, busy: bool = False) -> list[str]:
            before = megabytes(process.pid)
            other = pool.submit(heavy_work, analyst, views[1], length * busy)
            runs = [pool.submit(member, clients[n], n, views[n], length, first_year) for n in range(USERS)]
            waits, own = np.transpose([each for done in runs for each in done.result()])
            other.result()
            figures = map(duration, np.quantile(waits, [0.5, 0.95, 1]))
            return [
                name,
                f"{waits.size:,}",
                str(int((own == 0).sum())),
                *figures,
                f"{before:.0f} to {megabytes(process.pid):.0f} MB",
            ]

        phases = (
            ("Opening, first 10 s", 10, 2),
            ("Sliders, 60 s", SECONDS, 4),
            ("With packs and MCMC running, 30 s", 30, 6, True),
        )
        print_table(
            ["Phase", "Moves", "Errors or others' data", "Median", "p95", "Longest", "Server's memory"],
            (phase(*each) for each in phases),
        )
