"""Makes souls in one process, where `soulkeep init` would start one for each. Run by `Site.populate`."""

import json
import sys

from soulkeep.cli import database

OWNERS = 5
FILES = {"self/identity.md": "# Juno\n\nI keep things in order.\n", "instructions.md": "# Instructions\n"}


def main(count: int, model_url: str) -> None:
    database.set_up()
    from django.conf import settings
    from django.test import Client

    from identity import scope
    from identity.accounts import accounts, tokens
    from identity.actors import Actor
    from identity.souls import souls
    from inference.models import Route

    owners = [accounts.find_or_create(f"owner{number}")[0] for number in range(OWNERS)]
    owners[0].is_staff = owners[0].is_superuser = True
    owners[0].save()
    secrets = []
    for number in range(count):
        actor = Actor(owners[number % OWNERS])
        with scope.owner(actor.user.pk):
            secrets.append(tokens.issue(actor, souls.create(actor, f"Soul {number}", FILES), "faults"))
    if model_url:
        Route.objects.create(name=Route.Name.BATCH, base_url=model_url, model="scripted", timeout=10)
    browser = Client()
    browser.force_login(owners[0], backend="django.contrib.auth.backends.ModelBackend")
    print(json.dumps([secrets, browser.cookies[settings.SESSION_COOKIE_NAME].value]))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
