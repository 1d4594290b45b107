"""The tasks, in the order in which they run. Training, export and parsing all walk this list."""

from hypotaxis.model.relations.task import Relations
from hypotaxis.model.segments.task import Segments
from hypotaxis.model.task import Task
from hypotaxis.model.threads.task import Threads
from hypotaxis.model.tree.task import Tree

TASKS: list[type[Task]] = [Segments, Tree, Relations, Threads]
