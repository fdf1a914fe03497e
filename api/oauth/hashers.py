"""The hasher for the secrets of registered clients."""

from django.contrib.auth.hashers import PBKDF2PasswordHasher


class ClientSecretHasher(PBKDF2PasswordHasher):
    """These secrets are long and random. A slow hash would only let strangers keep the server busy."""

    algorithm = "client_secret"
    iterations = 1
