"""One owner does something heavy while another's agent works: `python -m benchmarks.fairness`."""

from benchmarks.fairness.cases import CASES
from benchmarks.fairness.endpoints import serve_endpoints
from benchmarks.fairness.second_owner import Failed
from benchmarks.fairness.trial import Trial
from benchmarks.faults.services import arguments, conclude, site_on


def run(database: str, case: str, size: float, seconds: float) -> list[str]:
    print(f"{database}, {case}", flush=True)
    # The endpoints close first, so that the worker does not wait for the model when it is stopped.
    with site_on(database) as site, serve_endpoints() as endpoints:
        trial = Trial(site, endpoints, size, seconds)
        try:
            CASES[case](trial)
        except Failed as error:
            trial.faults.append(str(error))
        if site.installation.process and "ERROR" in site.installation.output:
            log = site.installation.output
            trial.faults.append(f"The server logged an error:\n{log[log.index('ERROR') :][:2000]}")
    return [f"{database}, {case}: {fault}" for fault in trial.faults]


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--case", choices=CASES, nargs="+", default=list(CASES))
    parser.add_argument("--size", type=float, default=1, help="A share of the full sizes, such as 0.1.")
    parser.add_argument("--seconds", type=float, default=15, help="The least time for each measurement.")
    options = parser.parse_args()
    found = []
    for database in options.database:
        for case in options.case:
            found += run(database, case, options.size, options.seconds)
    conclude(found)
