from memory.models.curation import *  # noqa: F403
from memory.models.index import *  # noqa: F403
from memory.models.memories import *  # noqa: F403
from memory.models.sessions import *  # noqa: F403
