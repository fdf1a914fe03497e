"""The real settings, in a throwaway data folder. TEST_DATABASE_URL chooses PostgreSQL."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="soulkeep-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

# A developer's own installation must never be reached from a test.
for _name in [name for name in os.environ if name.startswith(("SOULKEEP_", "CELERY_"))]:
    del os.environ[_name]
os.environ.update(
    SOULKEEP_HOME=_home, SOULKEEP_EMBEDDER="off", TZ="UTC", DATABASE_URL=os.getenv("TEST_DATABASE_URL", "")
)

from soulkeep.settings import *  # noqa: E402, F403
from soulkeep.settings import DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # On disk, so that threads share it as they do in a server.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", "api.oauth.hashers.ClientSecretHasher"]
# Look static files up on demand, where each test's client would otherwise list them all.
WHITENOISE_AUTOREFRESH = True
