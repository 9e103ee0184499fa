"""Work on all cores: jobs on processes or on Ray, and machines on threads."""

from gbcore.parallel.jobs import run_jobs

__all__ = ["run_jobs"]
