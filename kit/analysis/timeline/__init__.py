"""A few frames as the beam saw them: handlers, register writes and stalls, each in its place."""

from kit.analysis.timeline.collector import gather
from kit.analysis.timeline.timeline import Timeline

__all__ = ["Timeline", "gather"]
