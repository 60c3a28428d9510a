"""What is timed, against whom, at which sizes, and to what target."""

from . import keyed, sorting, streaming

WORKLOADS = (*streaming.WORKLOADS, *sorting.WORKLOADS, *keyed.WORKLOADS)
