"""Time a job, and print Markdown tables."""

import time


def timed(job):
    """Return the best time of the calls that fit in about a second, and the result."""
    time.sleep(0.2)  # Let the previous job's BLAS threads stop spinning.
    times = []
    while sum(times) < 1 and len(times) < 200:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def in_turns(*jobs, rounds=3):
    """Return each job's best time. A shared machine's speed drifts, so they take turns."""
    times = [[timed(job)[0] for job in jobs] for _ in range(rounds)]
    return [min(own) for own in zip(*times, strict=True)]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def ms(seconds):
    return f"{1000 * seconds:,.0f} ms" if seconds > 0.01 else f"{1000 * seconds:.2f} ms"
