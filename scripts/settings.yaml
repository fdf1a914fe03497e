# What each variable of soulkeep/settings.py means, for docs/reference/settings.md. `unset` describes a
# default that the code works out.
DATABASE_URL:
  unset: SQLite in the data folder
  means: "`postgres://user:password@host/name` for PostgreSQL."
CELERY_BROKER_URL:
  unset: a folder in the data folder
  means: >-
    `redis://host:6379/0` for Redis. With `rediss://`, the certificate and host name are verified; add
    `?ssl_ca_certs=/path/to/ca.pem` for a private authority.
SOULKEEP_SECRET_KEY:
  unset: "`secret_key` in the data folder"
  means: Signs browser sessions and encrypts API keys. With a new one, people sign in and enter keys again.
SOULKEEP_PUBLIC_URL:
  means: The address that people use, behind a proxy. With `https://`, cookies are secure and HSTS is on.
SOULKEEP_TRUSTED_PROXIES:
  unset: none; with a public address or more host names, loopback
  means: >-
    Addresses or networks, with commas, whose [forwarded headers](deployment.md#behind-a-tls-proxy) count.
    Set beside an `https://` address, it also redirects plain HTTP.
SOULKEEP_ALLOWED_HOSTS:
  means: More host names, with commas. Loopback, `--host` and the public address are always allowed.
SOULKEEP_HSTS_SECONDS:
  means: "`0` sends no HSTS."
SOULKEEP_HSTS_PRELOAD:
  means: "`on` adds `includeSubDomains` and `preload`, which bind every name under this one to HTTPS."
SOULKEEP_EMBEDDER:
  unset: "`Xenova/all-MiniLM-L6-v2`"
  means: A fastembed model's name, or `off`. See [the embedder](#the-embedder).
SOULKEEP_EMBEDDER_URL:
  means: An OpenAI-compatible endpoint that serves the model named by `SOULKEEP_EMBEDDER`, for every owner.
SOULKEEP_EMBEDDER_KEY:
  means: That endpoint's API key.
SOULKEEP_MODEL_CACHE:
  unset: the user's cache directory, such as `~/.cache/soulkeep/models`
  means: Where local embedders are downloaded.
SOULKEEP_TIME_ZONE:
  unset: the machine's
  means: The time zone of an owner whose browser has not reported one.
SOULKEEP_RATE_LIMIT:
  means: Requests a minute for each access token, over REST and MCP together.
SOULKEEP_UNREVIEWED_LIMIT:
  means: Characters that an agent may put into its startup prompt [without review](files.md#unreviewed-text).
SOULKEEP_QUIET_MINUTES:
  means: After this long without a word, a session closes by itself.
SOULKEEP_LOG_LEVEL:
  means: "`info` also logs requests and background jobs."
SOULKEEP_LOG_FORMAT:
  means: "`json` writes [one object a line](deployment.md#logs), and logs requests."
SOULKEEP_LOG_UNREDACTED:
  means: "`on` logs whole error messages, which may quote private text."
SOULKEEP_METRICS_TOKEN:
  means: Turns on [`/metrics`](deployment.md#metrics), for whoever sends this as a bearer token.
