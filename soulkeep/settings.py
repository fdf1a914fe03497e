"""Settings, all read from the environment. `docs/reference/settings.md` lists them."""

import ipaddress
import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit
from zoneinfo import ZoneInfo

import django_stubs_ext
import environ
import tzlocal
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured

from soulkeep import __version__, data_dir

django_stubs_ext.monkeypatch()
env = environ.Env()


def _read_int(name: str, default: int) -> int:
    text = env.str(name, "").strip() or str(default)
    if not text.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, and is {text!r}")
    return int(text)


def _read_choice(name: str, default: str, *others: str) -> str:
    text = env.str(name, "").strip().lower() or default
    if text not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {', '.join(others)} or {default}, and is {text!r}")
    return text


def _read_networks(name: str) -> list[str]:
    try:
        return [str(ipaddress.ip_network(text.strip())) for text in env.list(name, default=[])]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must list addresses or networks: {error}") from error


def _read_time_zone(name: str) -> str:
    if text := env.str(name, "").strip():
        try:
            return ZoneInfo(text).key
        except (LookupError, OSError, ValueError) as error:
            message = f"{name} must be a time zone such as Europe/Lisbon, and is {text!r}"
            raise ImproperlyConfigured(message) from error
    # A machine whose time zone is unnamed or ambiguous must still start.
    with suppress(LookupError, OSError, ValueError):
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC").key
    return "UTC"


def _add_tls_options(url: str) -> str:
    """Add explicit TLS options to a rediss:// URL, in a spelling that both kombu and redis-py read."""
    address, _, query = url.partition("?")
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"} | dict(parse_qsl(query))
    level = options["ssl_cert_reqs"]
    # kombu takes any other spelling to mean that nothing is verified.
    if level not in ("required", "optional", "none", "CERT_REQUIRED", "CERT_OPTIONAL", "CERT_NONE"):
        message = f"ssl_cert_reqs in CELERY_BROKER_URL must be required, optional or none, and is {level!r}"
        raise ImproperlyConfigured(message)
    options["ssl_cert_reqs"] = level.removeprefix("CERT_").lower()
    if options["ssl_cert_reqs"] == "none":
        options["ssl_check_hostname"] = "false"
    return f"{address}?{urlencode(options)}"


PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside this package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates" / "base.html").exists() else PACKAGE.parent

SOULKEEP_HOME = data_dir.prepare()
SOULKEEP_PUBLIC_URL: str = env.str("SOULKEEP_PUBLIC_URL", "").rstrip("/")
SOULKEEP_EMBEDDER: str = env.str("SOULKEEP_EMBEDDER", "")
SOULKEEP_EMBEDDER_URL: str = env.str("SOULKEEP_EMBEDDER_URL", "")
SOULKEEP_EMBEDDER_KEY: str = env.str("SOULKEEP_EMBEDDER_KEY", "")
SOULKEEP_MODEL_CACHE = Path(env.str("SOULKEEP_MODEL_CACHE", "") or data_dir.locate_model_cache())
SOULKEEP_RATE_LIMIT = _read_int("SOULKEEP_RATE_LIMIT", 60_000)
SOULKEEP_UNREVIEWED_LIMIT = _read_int("SOULKEEP_UNREVIEWED_LIMIT", 8_000)
SOULKEEP_QUIET_MINUTES = _read_int("SOULKEEP_QUIET_MINUTES", 120)
SOULKEEP_METRICS_TOKEN: str = env.str("SOULKEEP_METRICS_TOKEN", "")
SOULKEEP_TRUSTED_PROXIES = _read_networks("SOULKEEP_TRUSTED_PROXIES")
SOULKEEP_LOG_FORMAT = _read_choice("SOULKEEP_LOG_FORMAT", "text", "json")
# Read here, because Django overwrites TZ with TIME_ZONE once it has loaded this module.
SOULKEEP_TIME_ZONE = _read_time_zone("SOULKEEP_TIME_ZONE")

DEBUG = False
SECRET_KEY = env.str("SOULKEEP_SECRET_KEY", "") or data_dir.get_or_create_secret_key(SOULKEEP_HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("SOULKEEP_ALLOWED_HOSTS", default=[])]
if SOULKEEP_PUBLIC_URL:
    _public = urlsplit(SOULKEEP_PUBLIC_URL)
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise ImproperlyConfigured("SOULKEEP_PUBLIC_URL must look like https://soulkeep.example.org")
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [SOULKEEP_PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
    if _public.scheme == "https":
        SECURE_HSTS_SECONDS = _read_int("SOULKEEP_HSTS_SECONDS", 365 * 86_400)
        SECURE_HSTS_PRELOAD = _read_choice("SOULKEEP_HSTS_PRELOAD", "off", "on") == "on"
        SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD
        # Behind an untrusted proxy, every request would look like HTTP, and be redirected for ever.
        SECURE_SSL_REDIRECT = bool(SOULKEEP_TRUSTED_PROXIES)
        SECURE_SSL_HOST = _public.netloc
        # An API call has already sent its token, and a redirect would turn its POST into a GET.
        SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$", r"^api/(v1|oauth)/"]
if not SOULKEEP_TRUSTED_PROXIES and (SOULKEEP_PUBLIC_URL or env.str("SOULKEEP_ALLOWED_HOSTS", "")):
    # Trust loopback only if a proxy is likely. Otherwise a local agent could forge addresses to avoid the
    # lockout after failed sign-ins.
    SOULKEEP_TRUSTED_PROXIES = ["127.0.0.1", "::1"]

INSTALLED_APPS = [
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "oauth2_provider",
    "rest_framework",
    "soulkeep",
    "chat",
    "transfer",
    "serving",
    "presets",
    "memory",
    "identity",
    "inference",
]
MIDDLEWARE = [
    "soulkeep.web.middleware.monitoring",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "soulkeep.web.middleware.response_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "identity.views.middleware.OwnerMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "soulkeep.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "soulkeep.views.context_processors.waiting_counts",
                "identity.views.context_processors.account_alert",
            ]
        },
    }
]
FORM_RENDERER = "soulkeep.web.form_renderer.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
# Serving from the packages themselves spares an installation the `collectstatic` step.
WHITENOISE_USE_FINDERS = True

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(env.str("DATABASE_URL"))
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": SOULKEEP_HOME / "soulkeep.sqlite3"}
}
_database = DATABASES["default"]
_database.update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
if _database.get("ENGINE") == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        # A deferred transaction that goes on to write fails at once when another writer got there first.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
elif _database.get("ENGINE") == "django.db.backends.postgresql":
    _database["ENGINE"] = "soulkeep.db.postgresql"
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "identity.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_HASHERS = [*global_settings.PASSWORD_HASHERS, "api.oauth.hashers.ClientSecretHasher"]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "souls"
# Cookies ignore ports, so Django's names would collide with any other project on localhost.
SESSION_COOKIE_NAME = "soulkeep_session"
CSRF_COOKIE_NAME = "soulkeep_csrf"
CSRF_FAILURE_VIEW = "soulkeep.web.error_views.csrf_failure"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_RESET_ON_SUCCESS = True
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False

OAUTH2_PROVIDER = {
    # This server has only the authorization code and refresh token grants.
    "OAUTH2_SERVER_CLASS": "oauthlib.oauth2.WebApplicationServer",
    "OAUTH2_VALIDATOR_CLASS": "api.oauth.validator.Validator",
    "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "refresh_token"],
    "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
    "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none", "client_secret_basic", "client_secret_post"],
    "OAUTH2_PROTECTED_RESOURCE_NAME": "Soulkeep",
    "OIDC_ISS_ENDPOINT": SOULKEEP_PUBLIC_URL,
    "SCOPES": {"soul": "Use the soul that the owner picks"},
    "ACCESS_TOKEN_GENERATOR": "api.oauth.validator.generate_token",
    "ACCESS_TOKEN_EXPIRE_SECONDS": 3_600,
    "AUTHORIZATION_CODE_EXPIRE_SECONDS": 120,
    "REFRESH_TOKEN_EXPIRE_SECONDS": 90 * 86_400,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "ALLOWED_REDIRECT_URI_SCHEMES": ["https", "http", "cursor"],
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "CLIENT_SECRET_HASHER": "client_secret",
    "DCR_ENABLED": True,
    "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
    "DCR_REGISTRATION_TOKEN_EXPIRE_SECONDS": 86_400,
    "CIMD_ENABLED": True,
    "CIMD_METADATA_FETCHER": "api.oauth.metadata_documents.Fetcher",
    "CIMD_REGISTRATION_PERMISSION_CLASSES": ["api.oauth.metadata_documents.FetchPermission"],
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "COMPLIANT_BCP_RFC9700_AUTHZ_RESPONSE_ISS": True,
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,
}
# It warns of http in redirect URIs, which `api.oauth.client_metadata` allows only on loopback.
SILENCED_SYSTEM_CHECKS = ["oauth2_provider.W008"]

DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 500
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "transfer.importers.spooling.DataFolderUploadHandler",
]
TIME_ZONE = "UTC"
USE_I18N = False

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or "folder://localhost"
if CELERY_BROKER_URL.lower().startswith("rediss:"):
    CELERY_BROKER_URL = _add_tls_options(CELERY_BROKER_URL)
    # Celery prefers the environment variable to the setting, and verifies nothing without the options.
    os.environ["CELERY_BROKER_URL"] = CELERY_BROKER_URL
# Without timeouts, a write would wait for ever on a Redis that hangs. The worker's BRPOP blocks for 1 s.
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 2}
SOULKEEP_ON_REDIS = CELERY_BROKER_URL.startswith(("redis://", "rediss://"))
# Short-lived state that processes share is stored with the job queue: in Redis, or in the data folder.
CACHES: dict[str, dict[str, Any]]
if SOULKEEP_ON_REDIS:
    _redis = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": CELERY_BROKER_URL,
        # Short, since every API request waits this long for its rate count while Redis hangs.
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
    }
    CACHES = {
        "default": _redis | {"BACKEND": "soulkeep.caches.OptionalRedis"},
        "pulse": _redis,
    }
else:
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
        "pulse": {
            "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
            "LOCATION": SOULKEEP_HOME / "pulse",
            "OPTIONS": {"MAX_ENTRIES": 1_000_000},
        },
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
# Threads share one embedder, where processes would each load their own.
CELERY_WORKER_POOL = "soulkeep.jobs.pool:Pool"
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "soulkeep.jobs.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    # A queued sweep expires when the next one is due, since that does the same work.
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "memory.tasks.index.sweep": 10,
        "memory.tasks.sessions.sweep": 15,
        "memory.tasks.curation.sweep": 60,
        "memory.tasks.relationship.sweep": 60,
        "identity.tasks.sweep": 15,
        "presets.tasks.sweep": 30,
        "serving.tasks.unprompted.sweep": 60,
        "serving.tasks.chat.sweep": 60,
        "transfer.tasks.sweep": 30,
        "serving.tasks.clear_expired": 600,
        "soulkeep.tasks.record_pulse": 10,
    }.items()
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["api.rest.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["api.rest.formats.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "api.rest.formats.Pagination",
    "DEFAULT_SCHEMA_CLASS": "api.rest.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "api.rest.errors.handle",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Soulkeep API",
    "DESCRIPTION": "A token belongs to one soul, so no route names one. No text may hold U+0000,"
    " and the longer texts are limited in bytes of UTF-8, where `maxLength` counts characters.",
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "ENUM_NAME_OVERRIDES": {
        "GoalStatus": "identity.models.Goal.Status",
        "ProposalStatus": "identity.models.Proposal.Status",
    },
}
UNFOLD = {
    "SITE_TITLE": "Soulkeep admin",
    "SITE_HEADER": "Soulkeep",
    "SITE_FAVICONS": [{"rel": "icon", "href": "/static/icon.svg"}],
    "STYLES": ["/static/review.css"],
    "ENVIRONMENT": "identity.admin.pending_badge",
    "COLORS": {
        "primary": {
            str(weight): f"oklch({lightness}% 0.08 175)"
            for weight, lightness in zip(
                (50, *range(100, 1000, 100), 950), (97, 93, 88, 81, 74, 64, 47, 41, 35, 29, 22), strict=True
            )
        }
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "lines": {
            "()": "soulkeep.logs.Formatter",
            "as_json": SOULKEEP_LOG_FORMAT == "json",
            "unredacted": _read_choice("SOULKEEP_LOG_UNREDACTED", "off", "on") == "on",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
    "root": {"handlers": ["stderr"], "level": env.str("SOULKEEP_LOG_LEVEL", "WARNING").upper()},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Do not log 4xx responses.
        "django.request": {"level": "ERROR"},
        # At DEBUG, it logs codes and tokens.
        "oauthlib": {"level": "WARNING"},
        # At INFO, it says why a client's metadata document was refused.
        "oauth2_provider.cimd": {"level": "INFO"},
        "soulkeep.server": {"level": "INFO"},
        "soulkeep.traffic": {"level": "INFO" if SOULKEEP_LOG_FORMAT == "json" else "NOTSET"},
    },
}
